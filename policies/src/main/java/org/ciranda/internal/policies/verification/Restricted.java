package org.ciranda.internal.policies.verification;

import org.ciranda.task.policy.Parameters;
import org.ciranda.task.policy.Policy;
import org.ciranda.task.policy.VerificationPolicy;

/**
 * Oliveira's (2007) {@link Credibility} for an unknown f: it lets in d unknown nodes at a time, as in {@code
 * restricted:d=1,floor=0.1}. It does not keep ε against nodes that cheat only sometimes.
 */
public final class Restricted implements VerificationPolicy {
    private final int d;
    private final double floor;

    public Restricted() {
        this(1, 0);
    }

    private Restricted(int d, double floor) {
        this.d = d;
        this.floor = floor;
    }

    @Override
    public String name() {
        return "restricted";
    }

    @Override
    public String description() {
        return "credibility on the nodes that have proved credible, and on d unknown ones at a time";
    }

    @Override
    public Policy with(Parameters parameters) {
        return new Restricted(parameters.count("d", 1000, d), parameters.number("floor", 0, 0.9, floor));
    }

    @Override
    public Verifier verifier(Court court) {
        return new Tally(court, new Circle(court, d, floor));
    }
}
