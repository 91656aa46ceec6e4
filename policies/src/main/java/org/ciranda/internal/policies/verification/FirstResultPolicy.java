package org.ciranda.internal.policies.verification;

import org.ciranda.task.policy.VerificationPolicy;

/** The policy {@code first}: accepts the first result of a task, unchecked. */
public final class FirstResultPolicy implements VerificationPolicy {
    @Override
    public String name() {
        return "first";
    }

    @Override
    public String description() {
        return "the first result is accepted, unchecked";
    }

    @Override
    public Verifier verifier(Court court) {
        return ballot -> ballot.accept(ballot.votes().get(0).group());
    }
}
