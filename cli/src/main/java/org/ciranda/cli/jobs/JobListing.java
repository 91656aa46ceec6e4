package org.ciranda.cli.jobs;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.ciranda.JobInfo;
import org.ciranda.history.JobSummary;

/**
 * A job as the commands show it.
 *
 * @param note why it waits, or why it ended early
 * @param source {@code grid} or {@code history}, which does not know the holders
 */
record JobListing(
        String job,
        String name,
        String policy,
        String state,
        String started,
        long tasks,
        long done,
        long failed,
        String note,
        String keeper,
        List<String> holders,
        String source,
        String submitter) {

    static JobListing of(JobInfo job) {
        return new JobListing(
                job.id(),
                job.name(),
                job.allocation(),
                job.state().name().toLowerCase(Locale.ROOT),
                job.created().truncatedTo(ChronoUnit.SECONDS).toString(),
                job.tasks(),
                job.done(),
                job.failed(),
                job.note(),
                job.keeper().orElse(""),
                job.holders(),
                "grid",
                job.submitter());
    }

    JobListing withNote(String other) {
        return new JobListing(
                job, name, policy, state, started, tasks, done, failed, other, keeper, holders, source, submitter);
    }

    static JobListing of(JobSummary job) {
        return new JobListing(
                job.id(),
                job.name(),
                job.policy(),
                job.status().toString(),
                Instant.ofEpochSecond(job.started() / 1_000_000).toString(),
                job.tasks(),
                job.done(),
                job.failed(),
                job.cause().isEmpty() ? job.waits() : job.cause(),
                job.keeper(),
                List.of(),
                "history",
                job.submitter());
    }
}
