package org.ciranda.task.queue;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Peer;
import org.ciranda.task.JobSpec;
import org.ciranda.task.TaskMessages.Complaint;
import org.ciranda.task.TaskMessages.StealRequest;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Steal;
import org.jspecify.annotations.Nullable;

/** An idle node's steals for one job, one at a time: ask the policy, wait, draw a victim, and ask that. */
final class Thief {

    /** A victim that answers later still hands over; this only says when to try another. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private final Slots.Host host;
    private final JobSpec job;
    private final Reporter reporter;
    private final Runnable returned;
    private final Alarm rested;
    private @Nullable AllocationPolicy policy;
    private int misses;
    private boolean out;
    private boolean due;
    private boolean fed;
    private boolean closed;

    /** @param returned has the node look again at whether it is idle */
    Thief(Slots.Host host, JobSpec job, Reporter reporter, Runnable returned) {
        this.reporter = reporter;
        this.host = host;
        this.job = job;
        this.returned = returned;
        this.rested = new Alarm(host.messenger().loop(), () -> {
            due = true;
            returned.run();
        });
    }

    /** Attempts have come, so there may be more about. */
    void fed() {
        fed = true;
        misses = 0;
        due = false;
        rested.cancel();
    }

    void prowl() {
        if (out || closed || rested.isSet()) {
            return;
        }
        decide().ifPresent(steal -> {
            if (due || steal.after().isZero()) {
                drawVictim(steal);
            } else {
                rested.after(steal.after());
            }
        });
    }

    void close() {
        closed = true;
        rested.close();
    }

    private Optional<Steal> decide() {
        try {
            if (policy == null) {
                policy = host.policies()
                        .named(AllocationPolicy.class, job.terms().allocation());
            }
            return policy.whenIdle(misses);
        } catch (RuntimeException | LinkageError e) {
            host.messenger()
                    .tell(
                            reporter.keeper(),
                            new Complaint(
                                    job.id(),
                                    policy != null,
                                    policy != null ? e.toString() : String.valueOf(e.getMessage())));
            close();
            return Optional.empty();
        }
    }

    private void drawVictim(Steal steal) {
        out = true;
        due = false;
        fed = false;
        if (steal.victim() == Steal.Victim.ANY) {
            host.overlay().randomNode(victim -> ask(victim, steal));
        } else {
            List<Peer> near = host.overlay().neighbours();
            ask(
                    near.isEmpty()
                            ? Optional.empty()
                            : Optional.of(near.get(host.random().nextInt(near.size()))),
                    steal);
        }
    }

    private void ask(Optional<Peer> victim, Steal steal) {
        if (victim.isEmpty() || closed) {
            out = false;
            misses++;
            rested.after(PATIENCE);
        } else {
            StealRequest request = new StealRequest(job.id(), steal.copy(), steal.count());
            host.messenger().ask(victim.get(), request, PATIENCE, done -> back(), failure -> back());
        }
    }

    private void back() {
        out = false;
        misses = fed ? 0 : misses + 1;
        returned.run();
    }
}
