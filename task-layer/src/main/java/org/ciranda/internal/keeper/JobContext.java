package org.ciranda.internal.keeper;

import java.util.random.RandomGenerator;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.storage.Budgets;

/** What every part of a keeper needs: the job, the time, the log, and the nodes with the way to reach them. */
record JobContext(
        JobSpec job,
        KeeperClock clock,
        RandomGenerator random,
        LogWriter log,
        JobNodes nodes,
        NodeOutbox outbox,
        Budgets budgets) {
    /** Whether a node knows of the job, and so may fetch its blobs. */
    boolean hasBeenGivenTo(Peer peer) {
        JobNode node = nodes.find(peer);
        return node != null && node.isIntroduced();
    }

    /** Tells the user something about the job as a whole. */
    void notice(boolean guestsDismissed, String text) {
        log.append(new LogEntry.Notice(clock.now(), guestsDismissed, text));
    }
}
