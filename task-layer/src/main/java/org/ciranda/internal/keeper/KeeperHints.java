package org.ciranda.internal.keeper;

import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.membership.Membership;
import org.ciranda.internal.protocol.ClientMessages.KeeperHint;
import org.ciranda.internal.protocol.JobId;

/**
 * The ring as a directory of running jobs. A keeper may be far from its job's key: a transient job is kept by its submitter, and
 * nodes join between a key and its holders. So each keeper tells the first nodes after the key where it is.
 */
final class KeeperHints {
    /** A job that ends sooner costs no message. */
    private static final Duration FIRST_DELAY = Duration.ofMillis(250);

    private static final Duration INTERVAL = Duration.ofSeconds(30);
    private static final Duration MAX_AGE = INTERVAL.multipliedBy(3);
    private static final int COPIES = 2;

    private record Hint(Peer keeper, long receivedAt) {}

    private final Messenger messenger;
    private final Membership membership;
    private final Map<JobId, Loop.Timer> kept = new HashMap<>();

    /** Oldest first. */
    private final Map<JobId, Hint> hints = new LinkedHashMap<>();

    KeeperHints(Messenger messenger, Membership membership) {
        this.messenger = messenger;
        this.membership = membership;
        messenger.on(KeeperHint.class, (from, hint) -> {
            if (messenger.isOfOwnSite(from) && !from.isClient()) {
                dropOld();
                hints.remove(hint.job());
                hints.put(hint.job(), new Hint(from, messenger.loop().nanos()));
            }
        });
    }

    Optional<Peer> keeperOf(JobId job) {
        dropOld();
        return Optional.ofNullable(hints.get(job)).map(Hint::keeper);
    }

    void startAnnouncing(JobId job) {
        stopAnnouncing(job);
        announceAfter(FIRST_DELAY, job);
    }

    void stopAnnouncing(JobId job) {
        Optional.ofNullable(kept.remove(job)).ifPresent(Loop.Timer::cancel);
    }

    private void announceAfter(Duration delay, JobId job) {
        kept.put(job, messenger.loop().schedule(delay, () -> {
            announceAfter(INTERVAL, job);
            Id site = messenger.self().site();
            membership.siteNodesFrom(site, job.key(), found -> {
                // On a small grid, whoever looks for a job asks every node.
                if (!found.complete()) {
                    found.ofSite(site, job.key()).stream()
                            .limit(COPIES)
                            .forEach(node -> messenger.tell(node, new KeeperHint(job)));
                }
            });
        }));
    }

    private void dropOld() {
        Iterator<Hint> oldest = hints.values().iterator();
        while (oldest.hasNext() && messenger.loop().nanos() - oldest.next().receivedAt > MAX_AGE.toNanos()) {
            oldest.remove();
        }
    }
}
