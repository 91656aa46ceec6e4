package org.ciranda.internal.executor;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.ExecutorMessages.RunningAttempt;
import org.ciranda.internal.protocol.JobSettings;
import org.ciranda.internal.worker.TaskRunner;
import org.jspecify.annotations.Nullable;

/**
 * One batch of attempts in one slot. Most batches end within a moment. One that does not is trimmed to the attempt that
 * is taking long, which then <i>settles</i>: the keeper hears that it runs, and its time-out begins to count.
 */
final class RunningBatch implements TaskRunner.Observer {
    private static final Duration MOMENT = Duration.ofMillis(10);

    private final JobSettings settings;
    private final JobExecutor executor;
    private final KeeperReporter reporter;
    private final Deque<Attempt> batch;
    private final ResettableTimer timer;
    private Set<Long> unwanted = Set.of();
    private TaskRunner.@Nullable Run run;
    private @Nullable AttemptClock settled;
    private long launched;
    private long pausedSince;
    private boolean paused;
    private boolean checkpointed;
    private boolean waiting;
    private boolean over;

    RunningBatch(Loop loop, JobSettings settings, JobExecutor executor, KeeperReporter reporter, List<Attempt> batch) {
        this.settings = settings;
        this.executor = executor;
        this.reporter = reporter;
        this.batch = new ArrayDeque<>(batch);
        this.timer = new ResettableTimer(loop, this::overdue);
    }

    Stream<Attempt> attempts() {
        return batch.stream();
    }

    Optional<RunningAttempt> settled() {
        return Optional.ofNullable(settled)
                .map(clock -> new RunningAttempt(batch.element().id(), clock.started(), paused));
    }

    boolean isSettled() {
        return settled != null;
    }

    boolean canMove() {
        return !settings.atMostOnce()
                && (settings.repeatable()
                        || checkpointed
                        || !batch.element().checkpoint().isEmpty());
    }

    /** Of a settled slot. */
    Duration moveCost() {
        return Duration.ofNanos(1_000 * requireNonNull(settled).moveCost(reporter.now()));
    }

    Duration pausedFor() {
        return Duration.ofNanos(paused ? 1_000 * (reporter.now() - pausedSince) : 0);
    }

    /** Pauses a settled slot for its machine's owner. Returns false if its runner cannot. */
    boolean pause() {
        if (!paused && hold(true)) {
            paused = true;
            pausedSince = reporter.now();
            reporter.renewSoon();
        }
        return paused;
    }

    /** @param overdrawn keeps it from the processor a little longer, which is too routine to tell the keeper */
    void goOn(boolean overdrawn) {
        if (paused) {
            paused = false;
            reporter.renewSoon();
        }
        if (settled != null) {
            hold(overdrawn);
        }
    }

    boolean isWaiting() {
        return waiting;
    }

    void start(TaskRunner.Session session) {
        if (!settings.atMostOnce()) {
            run(session);
            return;
        }
        reporter.askToStart(batch.element().id(), () -> !over, granted -> {
            if (granted) {
                run(session);
            } else {
                abort(EndReason.RETURNED, "it was not granted a start");
            }
        });
    }

    /** Takes those of the keys that are here. */
    void drop(Set<Long> keys) {
        for (Attempt attempt : batch) {
            if (keys.remove(attempt.id().key())) {
                unwanted = unwanted.isEmpty() ? new HashSet<>() : unwanted;
                unwanted.add(attempt.id().key());
            }
        }
        if (unwanted.size() >= batch.size()) {
            free();
        }
    }

    void abort(EndReason endReason, String error) {
        long started = settled == null ? reporter.now() : settled.started();
        for (Attempt attempt : batch) {
            reporter.add(attempt.id(), AttemptResult.without(endReason, started, reporter.now() - started, error));
        }
        if (run != null && (endReason == EndReason.MOVED || endReason == EndReason.EVICTED)) {
            run.evict();
        }
        // Time that the node itself cuts short is no favor.
        settled = endReason.isFree() ? null : settled;
        free();
    }

    void kill() {
        if (!over && run != null && settled != null) {
            executor.spent(settled.worked(reporter.now()));
        }
        over = true;
        timer.close();
        if (run != null) {
            run.kill();
        }
    }

    @Override
    public void status(TaskRunner.Status status) {
        if (over) {
            return;
        }
        long offset = reporter.now() - status.now();
        long took = 0;
        for (AttemptResult attemptResult : status.finished()) {
            reporter.add(batch.remove().id(), attemptResult.shifted(offset));
            took += attemptResult.took();
        }
        executor.measured(
                status.finished().size(), settled == null ? took : Math.max(0, took - settled.held(reporter.now())));
        int kept = status.runningSince().isPresent() ? 1 : 0;
        while (batch.size() > kept) {
            Attempt unstarted = batch.removeLast();
            if (!unwanted.contains(unstarted.id().key())) {
                executor.requeue(unstarted);
            }
        }
        if (kept == 0) {
            run = null;
            free();
        } else {
            settle(status.runningSince().orElseThrow() + offset);
        }
    }

    @Override
    public void checkpoint(Bytes state, Runnable stored) {
        if (over) {
            return;
        }
        AttemptClock clock = requireNonNull(settled);
        Attempt attempt = batch.element();
        long sent = reporter.now();
        long work = clock.worked(sent);
        reporter.save(attempt.id(), state, kept -> {
            if (kept && attempt.kind() == Attempt.Kind.TRUSTED) {
                checkpointed = true;
                clock.checkpointed(work, reporter.now() - sent);
            }
            stored.run();
        });
    }

    @Override
    public void attach(AttachmentChunk chunk, LongConsumer stored) {
        if (over) {
            return;
        }
        Attempt attempt = batch.element();
        if (attempt.kind() == Attempt.Kind.GUEST) {
            abort(EndReason.UNFIT, "only a node that the job trusts can attach to a result");
        } else {
            reporter.attach(attempt.id(), chunk, () -> !over, stored);
        }
    }

    @Override
    public void waiting(boolean now) {
        waiting = now;
        executor.changed();
    }

    private void run(TaskRunner.Session session) {
        launched = reporter.now();
        run = session.start(List.copyOf(batch), this);
        timer.after(MOMENT);
    }

    private void settle(long started) {
        AttemptId attemptId = batch.element().id();
        if (unwanted.contains(attemptId.key())) {
            free();
            return;
        }
        unwanted = Set.of();
        settled = new AttemptClock(started, Math.max(0, started - launched));
        time(settled);
        reporter.renewSoon();
        executor.changed();
    }

    private boolean hold(boolean held) {
        AttemptClock clock = requireNonNull(settled);
        if (clock.isHeld() != held && requireNonNull(run).pause(held)) {
            clock.hold(held, reporter.now());
            time(clock);
        }
        return clock.isHeld();
    }

    /** Only the time that it works counts towards its time-out. */
    private void time(AttemptClock clock) {
        timer.cancel();
        if (settings.timeoutMicros() > 0 && !clock.isHeld()) {
            timer.after(Duration.ofNanos(1_000 * Math.max(0, settings.timeoutMicros() - clock.worked(reporter.now()))));
        }
    }

    private void overdue() {
        if (settled != null) {
            abort(EndReason.TIMED_OUT, "timed out after " + settings.timeoutMicros() / 1_000 + " ms");
        } else {
            requireNonNull(run).trim();
        }
    }

    private void free() {
        kill();
        executor.freed(this);
    }
}
