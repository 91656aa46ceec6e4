package org.ciranda.cli.submit;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.ciranda.Grid;
import org.ciranda.Job;
import org.ciranda.cli.output.Terminal;

/** Cancels a job that is still running when its command ends, as by Ctrl-C. */
public record CancelOnExit(Grid grid, Job<?> job) implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(10);

    @Override
    public void close() {
        if (job.isDone()) {
            return;
        }
        try {
            CompletableFuture.runAsync(this::cancel).get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            Terminal.note("Cancelled job " + job.id());
        } catch (ExecutionException | TimeoutException e) {
            Terminal.error("The grid did not answer, so the job may go on. To stop it: ciranda cancel " + job.id());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void cancel() {
        grid.cancel(job.id());
        // The history records the end only once the job's log has been read to there. A slow reader must not delay
        // that.
        job.cancel();
        while (!job.isDone()) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }
}
