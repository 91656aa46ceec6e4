package org.ciranda.internal.jobstore;

import java.util.List;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Tag;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobStatus;

/**
 * The fact that a job's {@link LogEntry.JobEnded} is committed. A holder whose log has that entry has the whole job.
 *
 * @param collected whether a user has had all the results
 */
record JobEnd(long position, long term, JobStatus status, List<Peer> holders, boolean collected) {
    /** From one holder to the others. */
    @Tag(50)
    record Announcement(JobId job, JobEnd end) implements Message {}

    JobEnd asCollected() {
        return new JobEnd(position, term, status, holders, true);
    }
}
