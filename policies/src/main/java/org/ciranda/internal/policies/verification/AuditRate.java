package org.ciranda.internal.policies.verification;

import java.util.List;
import org.ciranda.task.policy.NodeView;
import org.ciranda.task.policy.Standing;
import org.ciranda.task.policy.VerificationPolicy.Court;

/**
 * How much of a site's work to audit.
 *
 * <p>If each result is audited with probability q, drawn after it is in, then whenever and however a site cheats it
 * gets about (1 − q) / q wrong results through before it is caught, once and for all. If a share f of the sites cheat,
 * and each has given n results, the share of wrong ones is f (1 − q) / (q n). That is ε for q = f / (f + ε n).
 */
final class AuditRate {
    /** Trusted nodes check this many of a new site's first results. Until they have, the site audits nobody. */
    static final int TRUSTED_CHECKS = 2;

    /** Nothing is released unchecked before this many have passed. */
    private static final int PROBATION_CHECKS = 8;

    /** Auditing never stops, since a site may behave first and cheat later. */
    private static final double MIN_RATE = 0.05;

    /** The share of cheaters is never assumed to be lower, since a cheater may not have been caught yet. */
    private static final double MIN_CHEATER_SHARE = 0.05;

    /** Enough audits that a batch with many wrong results is almost always caught. */
    private static final int AUDITS_PER_BATCH = 4;

    /** The share of the trusted nodes' time that goes to audits which guests could also do. */
    private static final double TRUSTED_TIME_SHARE = 0.5;

    private final Court court;
    private List<? extends NodeView> counted = List.of();
    private long sites;
    private long guestSlots;

    AuditRate(Court court) {
        this.court = court;
    }

    double of(Standing site) {
        countGuests();
        double cheaters = Math.max(MIN_CHEATER_SHARE, (court.barred() + 1.0) / (court.barred() + sites + 2.0));
        return Math.max(MIN_RATE, cheaters / (cheaters + court.epsilon() * (double) site.results()));
    }

    int batchSize(Standing site) {
        return site.passed() < TRUSTED_CHECKS ? 1 : (int) Math.ceil(AUDITS_PER_BATCH / of(site));
    }

    /** Rounded at random, so that small batches are audited at the same rate as large ones. */
    int audits(Standing site, int batch) {
        long audits = Math.max(PROBATION_CHECKS - site.passed(), (long)
                (of(site) * batch + court.random().nextDouble()));
        return (int) Math.min(batch, audits);
    }

    /** Guests may collude, so trusted nodes audit as much as they have time for. */
    boolean goesToTrusted(Standing site) {
        double trustedSlots = court.trusted().stream().mapToInt(NodeView::slots).sum();
        return site.passed() < TRUSTED_CHECKS
                || court.random().nextDouble() * of(site) * (double) guestSlots < TRUSTED_TIME_SHARE * trustedSlots;
    }

    @SuppressWarnings("ReferenceEquality") // The list is replaced whenever it changes.
    private void countGuests() {
        if (counted != court.guests()) {
            counted = court.guests();
            sites = counted.stream().map(node -> node.info().site()).distinct().count();
            guestSlots = counted.stream().mapToLong(NodeView::slots).sum();
        }
    }
}
