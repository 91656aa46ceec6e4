package org.ciranda.internal.keeper;

import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.ciranda.event.Event.Yielded.Action;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.YieldReason;

/** Logs how a job's attempts have yielded to their machines' owners, and remembers the latest for {@code status}. */
final class YieldLog {
    static final int REMEMBERED = 20;

    /** A guest cannot grow the log faster than this. What is passed over counts at its next beat. */
    private static final long LEAST_GAP_MICROS = 200_000;

    private final LogWriter logWriter;
    private final Queue<LogEntry.Yielded> latest;

    YieldLog(LogWriter logWriter, Replay past) {
        this.logWriter = logWriter;
        this.latest = past.yields;
    }

    /** Oldest first. */
    List<LogEntry.Yielded> latest() {
        return List.copyOf(latest);
    }

    /** Takes a node's word for whether a running attempt is paused, and why. */
    void vouched(Lease lease, Optional<YieldReason> paused, long now) {
        if (lease.paused != paused.isPresent()
                && (!lease.guest || Math.abs(now - lease.node.pauseLogged) >= LEAST_GAP_MICROS)) {
            lease.paused = paused.isPresent();
            lease.node.pauseLogged = now;
            log(
                    lease,
                    lease.paused ? Action.PAUSED : Action.RESUMED,
                    paused.map(YieldReason::reason).orElse(""),
                    now);
        }
    }

    void log(Lease lease, Action action, String reason, long now) {
        LogEntry.Yielded entry = new LogEntry.Yielded(now, lease.attemptId, lease.node.id(), action, reason);
        latest.add(entry);
        logWriter.append(entry);
    }
}
