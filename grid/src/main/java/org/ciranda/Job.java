package org.ciranda;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ciranda.event.JobState;
import org.ciranda.internal.client.JobHandle;
import org.ciranda.internal.client.OutcomeBatch;
import org.ciranda.internal.client.ResultBuffer;
import org.ciranda.internal.protocol.JobStatus;
import org.jspecify.annotations.Nullable;

/**
 * A bag of tasks that is running or has ended. Thread-safe.
 *
 * <p>Take its results in one of two ways. {@link #await}, {@link #outcomes} and {@link #future} keep them all, in input
 * order. {@link #stream} and {@link #streamOutcomes} keep none, hold the job back to the reader's pace, and can be used
 * once.
 */
public final class Job<R extends @Nullable Object> {
    private enum ResultMode {
        NONE,
        KEPT,
        STREAMED
    }

    private static final long NO_LIMIT = Long.MAX_VALUE / 2;

    private final JobLauncher launcher;
    private final JobHandle handle;
    private final ResultBuffer results;
    private final OutcomeDecoder decoder;
    private final AtomicReference<ResultMode> use = new AtomicReference<>(ResultMode.NONE);
    private final List<@Nullable Outcome<R>> kept = new ArrayList<>();
    private volatile @Nullable TaskFailedException firstFailure;

    Job(JobLauncher launcher, JobHandle handle, ResultBuffer results, OutcomeDecoder decoder) {
        this.launcher = launcher;
        this.handle = handle;
        this.results = results;
        this.decoder = decoder;
    }

    /** For {@link Grid#attach} and the commands. */
    public String id() {
        return handle.id().toString();
    }

    public Progress progress() {
        return Progress.of(handle.progress());
    }

    public boolean isDone() {
        return handle.isOver();
    }

    /**
     * Waits for every task, and gives the results in input order.
     *
     * @throws TaskFailedException as soon as a task has failed. The other tasks go on, unless the job is {@link JobBuilder#failFast}
     * @throws CancellationException if the job was cancelled
     * @throws GridException if the job failed as a whole, or this thread is interrupted
     */
    public List<R> await() {
        boolean unused = keep(true, NO_LIMIT);
        return allResults();
    }

    /**
     * As {@link #await()}, for at most this long.
     *
     * @throws TimeoutException if the time is up. The job goes on, and can be awaited again
     */
    public List<R> await(Duration limit) throws TimeoutException {
        if (!keep(true, Math.min(NO_LIMIT, Math.max(0, TimeUnit.NANOSECONDS.convert(limit))))) {
            Progress progress = progress();
            throw new TimeoutException("Job %s has not ended: %d of %d tasks are done%s"
                    .formatted(
                            id(),
                            progress.done(),
                            progress.tasks(),
                            progress.waiting().isEmpty() ? "" : ", and it waits: " + progress.waiting()));
        }
        return allResults();
    }

    /**
     * Waits for every task, and gives each one's result or failure, in input order. A task that a cancellation overtook has failed.
     *
     * @throws GridException if the job failed as a whole, or this thread is interrupted
     */
    public List<Outcome<R>> outcomes() {
        boolean unused = keep(false, NO_LIMIT);
        return allOutcomes();
    }

    /** As {@link #await}, without blocking. Cancelling the future cancels the job. */
    public CompletableFuture<List<R>> future() {
        use(ResultMode.KEPT);
        GridFuture<List<R>> future = new GridFuture<>();
        future.onCancel(this::cancel);
        Runnable complete = () -> {
            try {
                future.complete(await());
            } catch (RuntimeException | Error e) {
                future.completeExceptionally(e);
            }
        };
        (isDone() ? (Executor) Runnable::run : launcher.threads()).execute(complete);
        return future;
    }

    /** The results as they finish. It throws as {@link #await} does, when it comes to the failure. */
    public Stream<R> stream() {
        return streamOutcomes().map(Outcome::result);
    }

    /** The outcomes as they finish. It ends by throwing if the job was cancelled, or failed as a whole. Closing it early cancels the job, unless that was only attached to. */
    public Stream<Outcome<R>> streamOutcomes() {
        use(ResultMode.STREAMED);
        results.setBounded(true);
        return Streams.stream(new AbstractIterator<Outcome<R>>() {
                    private Iterator<Outcome<R>> page = Collections.emptyIterator();

                    @Override
                    protected @Nullable Outcome<R> computeNext() {
                        while (!page.hasNext()) {
                            OutcomeBatch next = nextBatch();
                            if (next == null) {
                                handle.collected();
                                requireFinished();
                                return endOfData();
                            }
                            page = decode(next).iterator();
                        }
                        return page.next();
                    }
                })
                .onClose(() -> {
                    results.setBounded(false);
                    handle.abandon();
                });
    }

    /**
     * Reads what one of this job's tasks attached to its result. That works for as long as the grid is
     * open.
     */
    public InputStream open(Attachment attachment) throws IOException {
        launcher.requireOpen();
        return decoder.open(attachment);
    }

    /** Stops the job, and does not wait for that. Outcomes that it has already stay. */
    public void cancel() {
        if (!isDone()) {
            results.setBounded(false);
            var unused = handle.cancel(JobState.CANCELLED, "its submitter cancelled it");
        }
    }

    /** Keeps outcomes until the job has ended, or until one is a failure if that is enough. Returns false if the time is up first. */
    private boolean keep(boolean untilFailure, long nanos) {
        use(ResultMode.KEPT);
        // The slot is lent once, and not for each wait.
        try (SlotRelease unused = isDone() ? null : new SlotRelease()) {
            return keepUntil(untilFailure, System.nanoTime() + nanos);
        }
    }

    private boolean keepUntil(boolean untilFailure, long deadline) {
        while (true) {
            boolean ended = results.end().isPresent();
            CompletableFuture<Void> readable;
            synchronized (kept) {
                for (OutcomeBatch next; !(untilFailure && firstFailure != null) && (next = results.poll()) != null; ) {
                    decode(next).forEach(this::keep);
                }
                if (ended || (untilFailure && firstFailure != null)) {
                    return true;
                }
                // Asked for under the lock, so that it completes even if another thread takes the next outcomes.
                readable = results.whenReadable();
            }
            if (!SlotRelease.await(readable, deadline - System.nanoTime())) {
                return false;
            }
        }
    }

    private void keep(Outcome<R> outcome) {
        while (kept.size() <= outcome.index()) {
            kept.add(null);
        }
        kept.set((int) outcome.index(), outcome);
        if (firstFailure == null) {
            firstFailure = outcome.failure().orElse(null);
        }
    }

    private List<R> allResults() {
        TaskFailedException failure = firstFailure;
        if (failure != null) {
            throw failure;
        }
        List<Outcome<R>> outcomes = allOutcomes();
        requireFinished();
        return outcomes.stream().map(Outcome::result).toList();
    }

    private List<Outcome<R>> allOutcomes() {
        JobStatus end = awaitEnd();
        handle.collected();
        if (end.state() == JobState.FAILED) {
            throw OutcomeDecoder.exception(end);
        }
        return IntStream.range(0, (int) end.tasks())
                .mapToObj(index -> {
                    Outcome<R> outcome = index < kept.size() ? kept.get(index) : null;
                    return outcome != null
                            ? outcome
                            : Outcome.<R>failed(index, "cancelled: " + end.note(), handle.printedBeforeEnd(index));
                })
                .toList();
    }

    /** Lazily, so that one large result is in memory at a time. */
    private Iterable<Outcome<R>> decode(OutcomeBatch batch) {
        return () -> IntStream.range(0, batch.outcomes().size())
                .mapToObj(place -> decoder.<R>decode(batch, place))
                .iterator();
    }

    /** Waits for the next outcomes. Null after the last. */
    private @Nullable OutcomeBatch nextBatch() {
        SlotRelease.await(results.whenReadable());
        return results.poll();
    }

    private JobStatus awaitEnd() {
        SlotRelease.await(results.whenEnded());
        decoder.flushOutput();
        return results.end().orElseThrow();
    }

    void requireFinished() {
        JobStatus end = awaitEnd();
        if (end.state() != JobState.FINISHED) {
            throw OutcomeDecoder.exception(end);
        }
    }

    private void use(ResultMode wanted) {
        ResultMode before = use.compareAndExchange(ResultMode.NONE, wanted);
        checkState(before != ResultMode.STREAMED, "The results of job %s have been streamed, which keeps none", id());
        checkState(
                before == ResultMode.NONE || before == wanted,
                "The results of job %s are being kept: stream the list instead",
                id());
    }
}
