package org.ciranda.internal.experiments.faults;

/** {@code ciranda simulate damage}: the faults of {@link FaultsExperiment}, and a flipped bit in a node's file now and then. */
public final class DamageExperiment extends FaultsExperiment {
    @Override
    public String name() {
        return "damage";
    }

    @Override
    public String description() {
        return "the same with damaged files, which nodes do not yet recover from";
    }

    @Override
    boolean damagesFiles() {
        return true;
    }
}
