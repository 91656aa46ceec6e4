package org.ciranda.task.queue;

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
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.task.Attempt;
import org.ciranda.task.Claim;
import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.Piece;
import org.ciranda.task.TaskMessages.Start;
import org.ciranda.task.Terms;
import org.ciranda.task.run.Runner;
import org.jspecify.annotations.Nullable;

/**
 * One batch of attempts in one slot. Most batches end within a moment. One that does not is trimmed to the attempt that
 * is taking long, which then <i>settles</i>: the keeper hears that it runs, and its time-out begins to count.
 */
final class Slot implements Runner.Observer {
    private static final Duration MOMENT = Duration.ofMillis(10);

    private final Terms terms;
    private final JobQueue queue;
    private final Reporter reporter;
    private final Deque<Attempt> batch;
    private final Alarm alarm;
    private Set<Long> unwanted = Set.of();
    private Runner.@Nullable Run run;
    private @Nullable Timesheet settled;
    private long launched;
    private long pausedSince;
    private boolean paused;
    private boolean checkpointed;
    private boolean waiting;
    private boolean over;

    Slot(Loop loop, Terms terms, JobQueue queue, Reporter reporter, List<Attempt> batch) {
        this.terms = terms;
        this.queue = queue;
        this.reporter = reporter;
        this.batch = new ArrayDeque<>(batch);
        this.alarm = new Alarm(loop, this::overdue);
    }

    Stream<Attempt> attempts() {
        return batch.stream();
    }

    Optional<Start> settled() {
        return Optional.ofNullable(settled)
                .map(sheet -> new Start(batch.element().claim(), sheet.started(), paused));
    }

    boolean isSettled() {
        return settled != null;
    }

    boolean canMove() {
        return !terms.atMostOnce()
                && (terms.repeatable()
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
            reporter.vouchSoon();
        }
        return paused;
    }

    /** @param overdrawn keeps it from the processor a little longer, which is too routine to tell the keeper */
    void goOn(boolean overdrawn) {
        if (paused) {
            paused = false;
            reporter.vouchSoon();
        }
        if (settled != null) {
            hold(overdrawn);
        }
    }

    boolean isWaiting() {
        return waiting;
    }

    void start(Runner.Session session) {
        if (!terms.atMostOnce()) {
            run(session);
            return;
        }
        reporter.askToStart(batch.element().claim(), () -> !over, granted -> {
            if (granted) {
                run(session);
            } else {
                abort(Ending.RETURNED, "it was not granted a start");
            }
        });
    }

    /** Takes those of the keys that are here. */
    void drop(Set<Long> keys) {
        for (Attempt attempt : batch) {
            if (keys.remove(attempt.claim().key())) {
                unwanted = unwanted.isEmpty() ? new HashSet<>() : unwanted;
                unwanted.add(attempt.claim().key());
            }
        }
        if (unwanted.size() >= batch.size()) {
            free();
        }
    }

    void abort(Ending ending, String error) {
        long started = settled == null ? reporter.now() : settled.started();
        for (Attempt attempt : batch) {
            reporter.add(attempt.claim(), Finish.without(ending, started, reporter.now() - started, error));
        }
        if (run != null && (ending == Ending.MOVED || ending == Ending.EVICTED)) {
            run.evict();
        }
        // Time that the node itself cuts short is no favor.
        settled = ending.isFree() ? null : settled;
        free();
    }

    void kill() {
        if (!over && run != null && settled != null) {
            queue.spent(settled.worked(reporter.now()));
        }
        over = true;
        alarm.close();
        if (run != null) {
            run.kill();
        }
    }

    @Override
    public void status(Runner.Status status) {
        if (over) {
            return;
        }
        long offset = reporter.now() - status.now();
        long took = 0;
        for (Finish finish : status.finished()) {
            reporter.add(batch.remove().claim(), finish.shifted(offset));
            took += finish.took();
        }
        queue.measured(
                status.finished().size(), settled == null ? took : Math.max(0, took - settled.held(reporter.now())));
        int kept = status.runningSince().isPresent() ? 1 : 0;
        while (batch.size() > kept) {
            Attempt unstarted = batch.removeLast();
            if (!unwanted.contains(unstarted.claim().key())) {
                queue.requeue(unstarted);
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
        Timesheet sheet = requireNonNull(settled);
        Attempt attempt = batch.element();
        long sent = reporter.now();
        long work = sheet.worked(sent);
        reporter.save(attempt.claim(), state, kept -> {
            if (kept && attempt.kind() == Attempt.Kind.TRUSTED) {
                checkpointed = true;
                sheet.checkpointed(work, reporter.now() - sent);
            }
            stored.run();
        });
    }

    @Override
    public void attach(Piece piece, LongConsumer stored) {
        if (over) {
            return;
        }
        Attempt attempt = batch.element();
        if (attempt.kind() == Attempt.Kind.GUEST) {
            abort(Ending.UNFIT, "only a node that the job trusts can attach to a result");
        } else {
            reporter.attach(attempt.claim(), piece, () -> !over, stored);
        }
    }

    @Override
    public void waiting(boolean now) {
        waiting = now;
        queue.changed();
    }

    private void run(Runner.Session session) {
        launched = reporter.now();
        run = session.start(List.copyOf(batch), this);
        alarm.after(MOMENT);
    }

    private void settle(long started) {
        Claim claim = batch.element().claim();
        if (unwanted.contains(claim.key())) {
            free();
            return;
        }
        unwanted = Set.of();
        settled = new Timesheet(started, Math.max(0, started - launched));
        time(settled);
        reporter.vouchSoon();
        queue.changed();
    }

    private boolean hold(boolean held) {
        Timesheet sheet = requireNonNull(settled);
        if (sheet.isHeld() != held && requireNonNull(run).pause(held)) {
            sheet.hold(held, reporter.now());
            time(sheet);
        }
        return sheet.isHeld();
    }

    /** Only the time that it works counts towards its time-out. */
    private void time(Timesheet sheet) {
        alarm.cancel();
        if (terms.timeoutMicros() > 0 && !sheet.isHeld()) {
            alarm.after(Duration.ofNanos(1_000 * Math.max(0, terms.timeoutMicros() - sheet.worked(reporter.now()))));
        }
    }

    private void overdue() {
        if (settled != null) {
            abort(Ending.TIMED_OUT, "timed out after " + terms.timeoutMicros() / 1_000 + " ms");
        } else {
            requireNonNull(run).trim();
        }
    }

    private void free() {
        kill();
        queue.freed(this);
    }
}
