package org.ciranda.internal.executor;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.ExecutorMessages.PolicyError;
import org.ciranda.internal.protocol.ExecutorMessages.StealRequest;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Steal;
import org.jspecify.annotations.Nullable;

/** An idle node's steals for one job, one at a time: ask the policy, wait, draw a victim, and ask that. */
final class WorkStealer {

    /** A victim that answers later still hands over; this only says when to try another. */
    private static final Duration TIMEOUT = Duration.ofMillis(500);

    private final SlotScheduler.Services services;
    private final JobSpec job;
    private final KeeperReporter reporter;
    private final Runnable returned;
    private final ResettableTimer rested;
    private @Nullable AllocationPolicy policy;
    private int misses;
    private boolean out;
    private boolean due;
    private boolean fed;
    private boolean closed;

    /** @param returned has the node look again at whether it is idle */
    WorkStealer(SlotScheduler.Services services, JobSpec job, KeeperReporter reporter, Runnable returned) {
        this.reporter = reporter;
        this.services = services;
        this.job = job;
        this.returned = returned;
        this.rested = new ResettableTimer(services.messenger().loop(), () -> {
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

    void steal() {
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
                policy = services.policies()
                        .named(AllocationPolicy.class, job.settings().allocation());
            }
            return policy.whenIdle(misses);
        } catch (RuntimeException | LinkageError e) {
            services.messenger()
                    .tell(
                            reporter.keeper(),
                            new PolicyError(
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
            services.overlay().randomNode(victim -> ask(victim, steal));
        } else {
            List<Peer> near = services.overlay().neighbours();
            ask(
                    near.isEmpty()
                            ? Optional.empty()
                            : Optional.of(near.get(services.random().nextInt(near.size()))),
                    steal);
        }
    }

    private void ask(Optional<Peer> victim, Steal steal) {
        if (victim.isEmpty() || closed) {
            out = false;
            misses++;
            rested.after(TIMEOUT);
        } else {
            StealRequest request = new StealRequest(job.id(), steal.copy(), steal.count());
            services.messenger().ask(victim.get(), request, TIMEOUT, done -> back(), failure -> back());
        }
    }

    private void back() {
        out = false;
        misses = fed ? 0 : misses + 1;
        returned.run();
    }
}
