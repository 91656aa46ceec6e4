package org.ciranda;

import static java.util.Objects.requireNonNull;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.event.JobState;
import org.ciranda.internal.client.GridClient;
import org.ciranda.internal.client.Submission;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;

/**
 * A user's end of one job's {@link Submission}: it takes calls from any thread to the loop, and ends exactly once,
 * whether the job ends, cannot start, or the grid is closed under it.
 */
abstract class Line implements Submission.Listener {
    final Jobs jobs;
    final JobId id;
    final ValueCodec codec;
    final Feeder feeder;
    private final boolean durable;
    private final CoalescedTask readOn;
    private final AtomicBoolean ending = new AtomicBoolean();
    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private @Nullable Submission submission;
    private volatile String origin = "";
    private volatile @Nullable PrintStream printTo;
    private Map<Long, String> printed = Map.of();
    private Runnable release = () -> {};

    Line(Jobs jobs, JobId id, boolean durable, ValueCodec codec) {
        this.jobs = jobs;
        this.id = id;
        this.durable = durable;
        this.codec = codec;
        this.feeder = new Feeder(jobs.loop(), this::submission);
        this.readOn = new CoalescedTask(jobs.loop(), () -> submission().readOn());
    }

    /** No more entries come. Called once, on any thread, and must not run users' code. */
    abstract void ended(JobState state, String cause);

    /** Whether the job should go on when the grid is closed. */
    abstract boolean outlivesGrid();

    final void start(Function<GridClient, Submission> how, Runnable afterwards) {
        release = afterwards;
        jobs.loop().execute(() -> {
            submission = how.apply(jobs.client());
            submission.readOn();
        });
    }

    /** Hears the log's next entries, on the loop. */
    abstract void read(List<LogEntry> entries);

    @Override
    public final void entries(List<LogEntry> entries) {
        if (entries.get(0) instanceof LogEntry.JobOpened opened) {
            origin = opened.job().code().origin();
        }
        read(entries);
    }

    /** The outcomes in an entry, if it has any. To be shown every entry in turn. */
    final Optional<Delivery> delivery(LogEntry entry) {
        Map<Long, String> before = printed;
        printed = entry instanceof LogEntry.Printed said
                ? IntStream.range(0, said.tasks().size())
                        .boxed()
                        .collect(Collectors.toMap(said.tasks()::get, said.texts()::get))
                : Map.of();
        return entry instanceof LogEntry.TaskUpdates updates
                        && !updates.outcomes().isEmpty()
                ? Optional.of(new Delivery(updates.outcomes(), updates.values(), before))
                : Optional.empty();
    }

    final <R extends @Nullable Object> Outcome<R> decode(Delivery delivery, int place) {
        LogEntry.TaskOutcome outcome = delivery.verdicts().get(place);
        String text = delivery.printed().isEmpty() ? "" : delivery.printed().getOrDefault(outcome.task(), "");
        PrintStream out = printTo;
        if (out != null) {
            out.print(text);
        }
        return Outcome.decode(outcome, delivery.values().get(place), text, codec, origin);
    }

    final void printTo(@Nullable PrintStream out) {
        printTo = out;
    }

    final boolean isDurable() {
        return durable;
    }

    final boolean isOver() {
        return ending.get();
    }

    final CompletableFuture<Void> whenOver() {
        return over;
    }

    final void readOn() {
        readOn.request();
    }

    /** Completes once the keeper has the word. */
    final CompletableFuture<Void> cancel(JobState state, String cause) {
        CompletableFuture<Void> confirmed = new CompletableFuture<>();
        feeder.stop();
        jobs.loop().execute(() -> submission().cancel(state, cause, () -> confirmed.complete(null)));
        readOn();
        return confirmed;
    }

    final void leave() {
        jobs.loop().execute(() -> submission().close());
    }

    final void collected() {
        jobs.loop().execute(() -> submission().collected());
    }

    /** The grid is being closed. Completes when the job has been told what it needs to be. */
    CompletableFuture<Void> closing() {
        return outlivesGrid()
                ? CompletableFuture.completedFuture(null)
                : cancel(JobState.CANCELLED, "its submitter closed the grid");
    }

    final void end(JobState state, String cause) {
        if (ending.compareAndSet(false, true)) {
            feeder.stop();
            jobs.ended(this);
            release.run();
            ended(state, cause);
            over.complete(null);
        }
    }

    @Override
    public final void failed(String reason) {
        end(JobState.FAILED, reason);
    }

    final RuntimeException exception(JobState state, String cause) {
        return state == JobState.CANCELLED
                ? new CancellationException("Job " + id + " was cancelled: " + cause)
                : new GridException("Job " + id + " failed: " + cause);
    }

    final Submission submission() {
        return requireNonNull(submission);
    }
}
