package org.ciranda.policies.verification;

import java.util.random.RandomGenerator;
import org.ciranda.task.Terms;
import org.ciranda.task.policy.VerificationPolicy;

/** The first result wins. */
public final class First implements VerificationPolicy {
    @Override
    public String name() {
        return "first";
    }

    @Override
    public String description() {
        return "the first result is accepted, unchecked";
    }

    @Override
    public Verifier verifier(Terms terms, RandomGenerator random) {
        return ballot -> ballot.accept(0);
    }
}
