package org.ciranda.internal.keeper;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.internal.trust.SiteLedger;

/** Whether a job may use a node, and whether it may believe it. */
final class Eligibility {
    private final JobSpec job;
    private final SiteLedger ledger;
    private final Set<Id> caught = new HashSet<>();
    private String dismissed;

    Eligibility(JobSpec job, SiteLedger ledger, String dismissed) {
        this.job = job;
        this.ledger = ledger;
        this.dismissed = dismissed;
    }

    List<Id> trusted() {
        return ledger.trusted();
    }

    boolean isGuest(Id site) {
        return !ledger.trusted().contains(site);
    }

    boolean isBarred(Id site) {
        return ledger.barred().contains(site) || caught.contains(site) || (!dismissed.isEmpty() && isGuest(site));
    }

    /** Takes effect before the book has caught up. */
    void caught(Id site) {
        caught.add(site);
        ledger.blacklist(site);
    }

    /** From here on the book has the say again, so that a pardon counts. */
    void bookChanged() {
        caught.removeAll(ledger.barred());
    }

    /** Why the job has sent its guests away; empty if it has not. */
    String dismissed() {
        return dismissed;
    }

    void dismissGuests(String reason) {
        dismissed = reason;
    }

    /** What keeps a node from running the job's tasks, to follow a count of such nodes. */
    Optional<String> objection(NodeInfo node) {
        Id site = node.peer().site();
        if (!site.equals(job.site())) {
            if (isBarred(site)) {
                return Optional.of("of a site that is barred");
            } else if (!ledger.sites().isAmong(site, job.settings().sites())) {
                return Optional.of("of a site that the job does not name");
            } else if (!ledger.sites().isAmong(job.site(), node.machine().serves())) {
                return Optional.of("not serving this site");
            } else if (isGuest(site) && !job.settings().allowsCopies()) {
                return Optional.of("not trusted with tasks that are not repeatable");
            }
        }
        Optional<String> lacked = node.machine().slots() <= 0
                ? Optional.of("slots")
                : job.settings().requirements().unmetBy(node);
        return lacked.map(what -> "without " + what);
    }
}
