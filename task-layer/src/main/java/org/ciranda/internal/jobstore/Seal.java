package org.ciranda.internal.jobstore;

import java.util.List;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.JobStatus;

/**
 * The fact that a job's {@link Entry.Ended} is committed. A holder whose log has that entry has the whole job.
 *
 * @param collected whether a user has had all the results
 */
record Seal(long position, long term, JobStatus status, List<Peer> holders, boolean collected) {
    Seal asCollected() {
        return new Seal(position, term, status, holders, true);
    }
}
