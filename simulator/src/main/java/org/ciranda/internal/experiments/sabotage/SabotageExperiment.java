package org.ciranda.internal.experiments.sabotage;

import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;

/** The verification policies against guests that forge results. */
public final class SabotageExperiment implements Experiment {
    @Override
    public String name() {
        return "sabotage";
    }

    @Override
    public String description() {
        return "the verification policies against guests that forge results, beside the published figures";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        new PublishedPolicyMeasurements(setup, findings).run();
        AuditedPolicyMeasurements audited = new AuditedPolicyMeasurements(setup, findings);
        audited.cost();
        audited.attacks();
        audited.errors();
    }
}
