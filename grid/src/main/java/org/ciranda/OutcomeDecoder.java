package org.ciranda;

import java.io.PrintStream;
import java.util.concurrent.CancellationException;
import org.ciranda.event.JobState;
import org.ciranda.internal.client.OutcomeBatch;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job's encoded outcomes into the user's values, on the thread that takes them.
 *
 * @param printTo gets what each task printed, as its outcome is decoded
 */
record OutcomeDecoder(ValueCodec codec, @Nullable PrintStream printTo) {
    <R extends @Nullable Object> Outcome<R> decode(OutcomeBatch batch, int place) {
        LogEntry.TaskOutcome outcome = batch.outcomes().get(place);
        String text = batch.printed().isEmpty() ? "" : batch.printed().getOrDefault(outcome.task(), "");
        if (printTo != null) {
            printTo.print(text);
        }
        return Outcome.decode(outcome, batch.values().get(place), text, codec, batch.origin());
    }

    /** What to throw for a job that was cancelled, or failed as a whole. */
    static RuntimeException exception(JobStatus end) {
        return end.state() == JobState.CANCELLED
                ? new CancellationException("Job " + end.id() + " was cancelled: " + end.note())
                : new GridException("Job " + end.id() + " failed: " + end.note());
    }
}
