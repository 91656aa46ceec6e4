package org.ciranda.internal.policies.verification;

import org.ciranda.task.policy.Parameters;
import org.ciranda.task.policy.Policy;
import org.ciranda.task.policy.VerificationPolicy;

/** Sarmenta's (2002) votes and spot-checks, with the rates given, as in {@code credibility:f=0.2,q=0.1}. */
public final class Credibility implements VerificationPolicy {
    private record Given(double cheaters, double q) implements Suspicion {
        @Override
        public double spotCheckRate(long tasks) {
            return q;
        }
    }

    private final Given given;

    public Credibility() {
        this(new Given(0.2, 0.1));
    }

    private Credibility(Given given) {
        this.given = given;
    }

    @Override
    public String name() {
        return "credibility";
    }

    @Override
    public String description() {
        return "votes weighed by the spot-checks passed, where a share f of the nodes cheat and a share q of the tasks are checks";
    }

    @Override
    public Policy with(Parameters parameters) {
        return new Credibility(
                new Given(parameters.number("f", 0, 1, given.cheaters), parameters.number("q", 0, 0.9, given.q)));
    }

    @Override
    public Verifier verifier(Court court) {
        return new Tally(court, given);
    }
}
