package org.ciranda.internal.experiments.favors;

import org.ciranda.comm.Id;
import org.ciranda.internal.policies.sharing.FavorsSharingPolicy;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.Parameters;
import org.ciranda.task.policy.Policy;

/**
 * Accounts favors at their true cost, which only the simulator knows. Jobs must state each task's microseconds as its
 * cost.
 */
final class PerfectAccountingPolicy extends FavorsSharingPolicy {
    static final String NAME = "perfect";

    private final double speed;

    PerfectAccountingPolicy(double speed) {
        this.speed = speed;
    }

    /** The sharing policy for a machine of that speed. */
    static String at(double speed) {
        return NAME + ":speed=" + speed;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Policy with(Parameters parameters) {
        return new PerfectAccountingPolicy(parameters.number("speed", 0, Double.MAX_VALUE, speed));
    }

    @Override
    public void gave(Id site, double seconds, Ledger ledger) {
        ledger.debit(site, seconds * speed);
    }

    @Override
    public Tab tab(Id own, Ledger ledger) {
        return (site, seconds, cost) -> {
            if (!site.equals(own)) {
                ledger.credit(site, cost / 1e6);
            }
        };
    }
}
