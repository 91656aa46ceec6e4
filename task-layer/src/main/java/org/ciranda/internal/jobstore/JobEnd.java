package org.ciranda.internal.jobstore;

import java.util.List;
import org.ciranda.comm.Added;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Tag;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobStatus;

/**
 * The fact that a job's {@link LogEntry.JobEnded} is committed. A holder whose log has that entry has the whole job.
 *
 * @param collected whether a user has had all the results
 * @param forgotten whether a user has had the log deleted. Such a job may have no last entry
 */
record JobEnd(
        long position,
        long term,
        JobStatus status,
        List<Peer> holders,
        boolean collected,
        @Added(1) boolean forgotten) {
    /** From one holder to the others. */
    @Tag(50)
    record Announcement(JobId job, JobEnd end) implements Message {}

    /** From a holder that cannot tell. Whoever knows that the job has ended announces it. */
    @Tag(51)
    record Query(JobId job) implements Message {}

    JobEnd asCollected() {
        return new JobEnd(position, term, status, holders, true, forgotten);
    }

    JobEnd asForgotten() {
        return new JobEnd(position, term, status, holders, true, true);
    }
}
