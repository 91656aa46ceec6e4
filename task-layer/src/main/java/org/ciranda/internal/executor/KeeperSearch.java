package org.ciranda.internal.executor;

import java.time.Duration;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.membership.Membership;
import org.ciranda.internal.protocol.ExecutorMessages.SeekKeeper;
import org.ciranda.internal.protocol.JobSpec;

/**
 * Looks for a durable job's next keeper, when the one that this node knew is silent. A new keeper learns from the log only of
 * the nodes whose attempts have lasted a while, so the others must come to it.
 */
final class KeeperSearch {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final Messenger messenger;
    private final Membership membership;
    private final JobSpec job;
    private final Runnable jobEnded;
    private boolean searching;

    KeeperSearch(SlotScheduler.Services services, JobSpec job, Runnable jobEnded) {
        this.messenger = services.messenger();
        this.membership = services.membership();
        this.job = job;
        this.jobEnded = jobEnded;
    }

    void seek() {
        if (!searching) {
            searching = true;
            membership.siteNodesFrom(job.site(), job.id().key(), found -> {
                searching = false;
                found.ofSite(job.site(), job.id().key()).forEach(this::ask);
            });
        }
    }

    private void ask(Peer node) {
        messenger.ask(
                node,
                new SeekKeeper(job.id()),
                TIMEOUT,
                reply -> {
                    if (reply.over()) {
                        jobEnded.run();
                    }
                },
                failure -> {});
    }
}
