package org.ciranda.internal.keeper;

import java.util.List;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.internal.trust.SiteLedger;
import org.ciranda.task.policy.Standing;
import org.ciranda.task.policy.VerificationPolicy;

/** Shows a verification policy the job and its site's ledger, and carries out what it decides about sites. */
record VerificationContext(JobContext context, Eligibility eligibility, SiteLedger ledger)
        implements VerificationPolicy.Court {
    @Override
    public double epsilon() {
        return context.job().settings().epsilon();
    }

    @Override
    public RandomGenerator random() {
        return context.random();
    }

    @Override
    public List<JobNode> trusted() {
        return context.nodes().eligible().trusted();
    }

    @Override
    public List<JobNode> guests() {
        return context.nodes().eligible().guests();
    }

    @Override
    public int barred() {
        return ledger.barred().size();
    }

    @Override
    public Standing standing(Id site) {
        return ledger.standing(site);
    }

    @Override
    public void clear(Id site, long results, long passed) {
        ledger.cleared(site, results, passed);
    }

    @Override
    public void blacklist(Id site) {
        if (eligibility.blacklist(site)) {
            context.notice(
                    false,
                    "the site " + ledger.sites().name(site) + " was caught forging a result, and is blacklisted");
        }
    }

    @Override
    public void dismissGuests(String reason) {
        if (eligibility.dismissGuests()) {
            context.notice(true, reason);
        }
    }
}
