package org.ciranda.internal.policies.verification;

import org.ciranda.task.policy.VerificationPolicy;

/**
 * Ciranda's own policy. A guest's results are held in batches; once a batch is in, some of it is drawn at random and
 * run again elsewhere, and only if all of that agrees is the batch released. See {@link AuditRate} for how much.
 */
public final class AuditedVerificationPolicy implements VerificationPolicy {
    @Override
    public String name() {
        return "audited";
    }

    @Override
    public String description() {
        return "a guest's results are released in batches, after a random share of each has been run again";
    }

    @Override
    public Verifier verifier(Court court) {
        return new AuditVerifier(court);
    }
}
