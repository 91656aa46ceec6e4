package org.ciranda.task.keeper;

import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.ciranda.event.Event.Yielded.Action;
import org.ciranda.task.Absence;
import org.ciranda.task.log.Entry;

/** Logs how a job's attempts have yielded to their machines' owners, and remembers the latest for {@code status}. */
final class Pauses {
    static final int REMEMBERED = 20;

    /** A guest cannot grow the log faster than this. What is passed over counts at its next beat. */
    private static final long LEAST_GAP_MICROS = 200_000;

    private final Journal journal;
    private final Queue<Entry.Yielded> latest;

    Pauses(Journal journal, Replay past) {
        this.journal = journal;
        this.latest = past.yields;
    }

    /** Oldest first. */
    List<Entry.Yielded> latest() {
        return List.copyOf(latest);
    }

    /** Takes a node's word for whether a running attempt is paused, and why. */
    void vouched(Lease lease, Optional<Absence> paused, long now) {
        if (lease.paused != paused.isPresent()
                && (!lease.guest || Math.abs(now - lease.node.pauseLogged) >= LEAST_GAP_MICROS)) {
            lease.paused = paused.isPresent();
            lease.node.pauseLogged = now;
            log(
                    lease,
                    lease.paused ? Action.PAUSED : Action.RESUMED,
                    paused.map(Absence::reason).orElse(""),
                    now);
        }
    }

    void log(Lease lease, Action action, String reason, long now) {
        Entry.Yielded entry = new Entry.Yielded(now, lease.claim, lease.node.id(), action, reason);
        latest.add(entry);
        journal.append(entry);
    }
}
