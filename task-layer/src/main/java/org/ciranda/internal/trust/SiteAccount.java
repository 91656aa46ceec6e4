package org.ciranda.internal.trust;

import org.ciranda.comm.Id;
import org.ciranda.task.policy.Standing;

/**
 * What one node has itself seen of another site, and what its owner has ruled through it. A <i>stamp</i> is a Lamport
 * time among the site's nodes, 0 for never, so that no clocks need agree.
 *
 * @param trusted the stamp of the last ruling to trust it, and so on
 * @param results its results that were cleared since the pardon stamped {@code countedSince}
 * @param passed those of them that were checked
 * @param forgiven the most by which {@code given} has exceeded {@code received}, for the whole site: a gift, which leaves
 *     no debt. Being a maximum, it counts once however many nodes note it
 * @param power its relative power in each job, times that job's tasks, summed; {@code tasks} sums the tasks
 */
public record SiteAccount(
        Id site,
        long trusted,
        long distrusted,
        long caught,
        long pardoned,
        long countedSince,
        long results,
        long passed,
        double received,
        double given,
        double forgiven,
        double power,
        double tasks) {
    static SiteAccount empty(Id site) {
        return new SiteAccount(site, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    SiteAccount withStamps(long trusted, long distrusted, long caught, long pardoned) {
        return plus(new SiteAccount(site, trusted, distrusted, caught, pardoned, countedSince, 0, 0, 0, 0, 0, 0, 0));
    }

    SiteAccount withResults(long since, long results, long passed) {
        return plus(new SiteAccount(site, 0, 0, 0, 0, since, results, passed, 0, 0, 0, 0, 0));
    }

    SiteAccount withFavors(double received, double given, double forgiven) {
        return plus(new SiteAccount(site, 0, 0, 0, 0, countedSince, 0, 0, received, given, forgiven, 0, 0));
    }

    SiteAccount withPower(double power, double tasks) {
        return plus(new SiteAccount(site, 0, 0, 0, 0, countedSince, 0, 0, 0, 0, 0, power * tasks, tasks));
    }

    /** The latest of the stamps, and the sums; but counts from before a pardon give way to those after it. */
    SiteAccount plus(SiteAccount other) {
        long since = Math.max(countedSince, other.countedSince);
        int ours = countedSince == since ? 1 : 0;
        int theirs = other.countedSince == since ? 1 : 0;
        return new SiteAccount(
                site,
                Math.max(trusted, other.trusted),
                Math.max(distrusted, other.distrusted),
                Math.max(caught, other.caught),
                Math.max(pardoned, other.pardoned),
                since,
                ours * results + theirs * other.results,
                ours * passed + theirs * other.passed,
                received + other.received,
                given + other.given,
                Math.max(forgiven, other.forgiven),
                power + other.power,
                tasks + other.tasks);
    }

    long lastStamp() {
        return Math.max(Math.max(trusted, distrusted), Math.max(caught, pardoned));
    }

    /** Of rulings that were made at the same time, the more careful wins. */
    Standing standing() {
        int current = countedSince >= pardoned ? 1 : 0;
        return new Standing(
                trusted > distrusted,
                caught > 0 && caught >= pardoned,
                current * results,
                current * passed,
                Math.max(0, received - given + forgiven),
                received,
                given,
                tasks == 0 ? 1 : power / tasks,
                tasks);
    }
}
