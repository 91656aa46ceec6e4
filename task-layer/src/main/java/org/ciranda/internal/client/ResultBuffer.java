package org.ciranda.internal.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.ciranda.internal.protocol.JobStatus;
import org.jspecify.annotations.Nullable;

/** Holds a job's outcomes from when they arrive until a user takes them. Thread-safe. */
public final class ResultBuffer implements OutcomeReceiver {
    /** What may lie unread in a bounded buffer, before the job is held back. */
    private static final long MAX_BYTES = 2 << 20;

    private final Deque<OutcomeBatch> unread = new ArrayDeque<>();
    private final ConditionWaiters waiters = new ConditionWaiters();
    private Optional<Runnable> resume = Optional.empty();
    private Optional<JobStatus> end = Optional.empty();
    private long bytes;
    private boolean bounded;

    /** Whether to hold the job back to the pace at which outcomes are taken. */
    public synchronized void setBounded(boolean value) {
        bounded = value;
        resumeIfRoom();
    }

    /** The next outcomes; null if there are none just now. */
    public synchronized @Nullable OutcomeBatch poll() {
        OutcomeBatch next = unread.poll();
        if (next != null) {
            bytes -= next.weight();
            resumeIfRoom();
        }
        return next;
    }

    /** Completes once there are outcomes to take, or the job has ended. */
    public synchronized CompletableFuture<Void> whenReadable() {
        return waiters.when(() -> end.isPresent() || !unread.isEmpty());
    }

    public synchronized CompletableFuture<Void> whenEnded() {
        return waiters.when(() -> end.isPresent());
    }

    /** How the job ended, if it has. There may still be outcomes to take. */
    public synchronized Optional<JobStatus> end() {
        return end;
    }

    @Override
    public synchronized boolean receive(List<OutcomeBatch> batches, Runnable readMore) {
        for (OutcomeBatch batch : batches) {
            unread.add(batch);
            bytes += batch.weight();
        }
        waiters.recheck();
        resume = hasRoom() ? Optional.empty() : Optional.of(readMore);
        return resume.isEmpty();
    }

    @Override
    public synchronized void ended(JobStatus status) {
        end = Optional.of(status);
        waiters.recheck();
    }

    private boolean hasRoom() {
        return !bounded || bytes < MAX_BYTES;
    }

    private void resumeIfRoom() {
        if (hasRoom()) {
            resume.ifPresent(Runnable::run);
            resume = Optional.empty();
        }
    }
}
