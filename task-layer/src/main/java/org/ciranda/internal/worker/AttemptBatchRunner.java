package org.ciranda.internal.worker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Runs attempts one after another on a thread, in a node or in a worker process. Other threads may trim or kill it. It calls its
 * observer under its lock, which keeps the calls in order, so the observer must not block.
 */
final class AttemptBatchRunner implements Runnable, TaskRunner.Run {
    private static final ThreadLocal<@Nullable AttemptBatchRunner> CURRENT = new ThreadLocal<>();

    private final JobLoader job;
    private final List<Attempt> attempts;
    private final TaskRunner.Observer observer;
    private final List<AttemptResult> finished = new ArrayList<>();
    private final ProgressReporter progress;
    private final boolean inWorker;
    private @Nullable Thread thread;
    private @Nullable LoadedFunction loaded;
    private @Nullable Attempt current;
    private volatile @Nullable RunningTask task;
    private long attemptStarted;
    private long weight;
    private int next;
    private boolean trimmed;
    private volatile boolean waiting;
    private volatile boolean ended;
    private volatile boolean killed;

    /** @param awaitDelivery present in a worker: see {@link ProgressReporter} */
    AttemptBatchRunner(
            JobLoader job, List<Attempt> attempts, TaskRunner.Observer observer, Optional<Runnable> awaitDelivery) {
        this.inWorker = awaitDelivery.isPresent();
        this.progress = new ProgressReporter(observer, attempts.size() == 1, awaitDelivery.orElse(() -> {}));
        this.job = job;
        this.attempts = attempts;
        this.observer = observer;
    }

    /** The batch that this thread runs. */
    static Optional<AttemptBatchRunner> ofThisThread() {
        return Optional.ofNullable(CURRENT.get());
    }

    static long micros() {
        return System.nanoTime() / 1_000;
    }

    /** The output capture of this thread's attempt. Empty if the job was submitted from this JVM. */
    static Optional<OutputCapture> currentRemoteCapture() {
        return ofThisThread()
                .filter(batch ->
                        batch.job.program().filter(ProgramState::isShipped).isPresent())
                .map(AttemptBatchRunner::capture);
    }

    JobId job() {
        return job.job().id();
    }

    OutputCapture capture() {
        return progress.capture();
    }

    synchronized UsageMeter meter() {
        return progress.meter(inWorker ? null : thread);
    }

    /** Reports what the running attempt has printed and used, without waiting for that to fall due. */
    void flushProgress() {
        progress.flush();
    }

    boolean isKilled() {
        return killed;
    }

    /** Whether it is using its slot. */
    boolean isActive() {
        return !waiting && !ended;
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public void run() {
        Thread self = Thread.currentThread();
        ClassLoader before = self.getContextClassLoader();
        synchronized (this) {
            thread = self;
        }
        CURRENT.set(this);
        try {
            // The first attempt starts before the function is loaded, so that its time-out covers that.
            Attempt attempt = advance(null);
            LoadedFunction function = attempt == null ? null : load();
            while (attempt != null && function != null) {
                attempt = advance(invoke(function, attempt));
            }
        } finally {
            CURRENT.remove();
            self.setContextClassLoader(before);
        }
    }

    @Override
    public synchronized void trim() {
        if (!trimmed) {
            trimmed = true;
            if (current != null) {
                reportStatus(Optional.of(attemptStarted));
            }
        }
    }

    @Override
    public synchronized boolean requestStack() {
        boolean running = thread != null && !ended && !killed;
        if (running) {
            progress.flush();
            observer.stack(Stacks.of(requireNonNull(thread), inWorker));
        }
        return running;
    }

    @Override
    public void kill() {
        synchronized (this) {
            killed = true;
            progress.stop();
            if (thread != null && !ended) {
                // A class whose initializer is interrupted can never be used again.
                if (Stream.of(thread.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("<clinit>"))) {
                    job.program().ifPresent(ProgramState::spoil);
                }
                thread.interrupt();
            }
        }
        Optional.ofNullable(task).ifPresent(RunningTask::kill);
    }

    /** Empty while the function is being loaded. */
    synchronized Optional<AttemptContext> context() {
        if (task == null && current != null && loaded != null) {
            task = new RunningTask(this, job, loaded, current, requireNonNull(thread));
        }
        return Optional.ofNullable(task);
    }

    synchronized Optional<Long> attemptKey() {
        return Optional.ofNullable(current).map(attempt -> attempt.id().key());
    }

    synchronized void lendSlot(boolean now) {
        if (!killed && !ended && waiting != now) {
            waiting = now;
            trim();
            observer.waiting(now);
        }
    }

    /** Null if the function cannot be loaded, which ends the batch. */
    private @Nullable LoadedFunction load() {
        try {
            LoadedFunction function = job.load();
            synchronized (this) {
                loaded = function;
                attemptStarted = micros();
                if (trimmed) {
                    reportStatus(Optional.of(attemptStarted));
                }
            }
            return function;
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            String cause = (e instanceof IOException ? e.getMessage() + "\n" : "") + TaskInvoker.describe(e);
            end(checked(AttemptResult.without(
                    EndReason.UNFIT, micros(), 0, "the job's function cannot be loaded: " + cause)));
            return null;
        }
    }

    private AttemptResult invoke(LoadedFunction function, Attempt attempt) {
        AttemptResult result;
        try {
            result = TaskInvoker.invoke(function, attempt, attemptStarted);
        } catch (RuntimeException | Error e) {
            result = AttemptResult.without(
                    EndReason.UNFIT,
                    attemptStarted,
                    micros() - attemptStarted,
                    "its input or result cannot be handled: " + TaskInvoker.describe(e));
        }
        RunningTask context = task;
        return progress.finish(checked(context == null ? result : context.end(result)));
    }

    private AttemptResult checked(AttemptResult result) {
        ProgramState program = job.program().orElse(null);
        if (program == null) {
            return result;
        }
        // The interrupt may have struck an initializer that began later, or closed a channel that other tasks use.
        if (killed && Stream.of("<clinit>", "ClosedByInterruptException").anyMatch(result.error()::contains)) {
            program.spoil();
        }
        return program.checkFiles(job(), result);
    }

    /** Notes how the last attempt ended, and starts the next if there is to be one. */
    private synchronized @Nullable Attempt advance(@Nullable AttemptResult last) {
        if (killed || (last != null && (trimmed || next == attempts.size() || weight >= Limits.BATCH_BYTES))) {
            end(last);
            return null;
        }
        if (last != null) {
            finished.add(last);
            weight += last.weight();
            // One task's interrupt is not meant for the next.
            Thread.interrupted();
        }
        attemptStarted = last == null ? micros() : last.started() + last.took();
        current = attempts.get(next++);
        task = null;
        if (trimmed) {
            reportStatus(Optional.of(attemptStarted));
        }
        return current;
    }

    private synchronized void end(@Nullable AttemptResult last) {
        if (last != null) {
            finished.add(last);
        }
        ended = true;
        progress.stop();
        current = null;
        task = null;
        reportStatus(Optional.empty());
    }

    private void reportStatus(Optional<Long> runningSince) {
        if (!killed) {
            observer.status(new TaskRunner.Status(micros(), List.copyOf(finished), runningSince, loaded == null));
            if (runningSince.isPresent()) {
                progress.start(inWorker ? null : thread);
            }
        }
        finished.clear();
    }
}
