package org.ciranda.internal.keeper;

import com.google.common.collect.EvictingQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.ciranda.event.Event;
import org.ciranda.internal.jobstore.RecoveredJob;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.YieldReason;

/** Logs how a job's attempts have yielded to their machines' owners, and remembers the latest for {@code status}. */
final class YieldLog {
    /** A guest cannot grow the log faster than this. What is passed over counts at its next heartbeat. */
    private static final long MIN_GAP_MICROS = 200_000;

    private final JobContext context;
    private final Queue<LogEntry.Yielded> latest = EvictingQueue.create(RecoveredJob.YIELDS_KEPT);
    private final Map<JobNode, Long> lastLogged = new HashMap<>();

    YieldLog(JobContext context, RecoveredJob past) {
        this.context = context;
        latest.addAll(past.yields());
    }

    /** Oldest first. */
    List<LogEntry.Yielded> latest() {
        return List.copyOf(latest);
    }

    /** Takes a node's word for whether a running attempt is paused, and why. */
    void reported(Lease lease, Optional<YieldReason> paused) {
        long now = context.clock().now();
        if (lease.isPaused() != paused.isPresent()
                && (!lease.wasPlacedOnGuest()
                        || Math.abs(now - lastLogged.getOrDefault(lease.node(), 0L)) >= MIN_GAP_MICROS)) {
            lease.setPaused(paused.isPresent());
            lastLogged.put(lease.node(), now);
            log(
                    lease,
                    paused.isPresent() ? Event.Yielded.Action.PAUSED : Event.Yielded.Action.RESUMED,
                    paused.map(YieldReason::reason).orElse(""));
        }
    }

    void log(Lease lease, Event.Yielded.Action action, String reason) {
        LogEntry.Yielded entry = new LogEntry.Yielded(
                context.clock().now(), lease.id(), lease.node().id(), action, reason);
        latest.add(entry);
        context.log().append(entry);
    }
}
