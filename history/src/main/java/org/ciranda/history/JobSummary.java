package org.ciranda.history;

import java.time.Duration;
import java.util.Optional;

/**
 * The present state of a job.
 *
 * @param revision grows whenever events of the job are written
 * @param keeper empty if not known
 * @param cause why it was cancelled or failed as a whole; otherwise empty
 * @param elapsed up to its end or, while it runs, up to now
 * @param silence how long a running job has had no event
 * @param allAdded whether {@code tasks} is final
 */
public record JobSummary(
        String id,
        long revision,
        String name,
        String policy,
        String site,
        String keeper,
        Status status,
        String cause,
        long started,
        long elapsed,
        long silence,
        long tasks,
        boolean allAdded,
        long running,
        long done,
        long failed) {

    /** The share of its tasks that have an outcome, from 0 to 1. */
    public double progress() {
        return tasks == 0 ? (status == Status.FINISHED ? 1 : 0) : (double) (done + failed) / tasks;
    }

    /** The time left at the pace so far, if the job is running and there is anything to go by. */
    public Optional<Duration> timeLeft() {
        if (status != Status.RUNNING || !allAdded || done + failed == 0) {
            return Optional.empty();
        }
        return Optional.of(Duration.ofMillis(Math.round(elapsed / 1e3 * (1 / progress() - 1))));
    }
}
