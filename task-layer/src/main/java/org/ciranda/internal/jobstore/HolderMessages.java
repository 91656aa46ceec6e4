package org.ciranda.internal.jobstore;

import java.util.List;
import org.ciranda.comm.Message;
import org.ciranda.comm.Request;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobStatus;

/** What a job's holders say to each other. */
interface HolderMessages {
    /** @param trial a pre-vote: would you, if I asked? It changes nothing, so a holder that was cut off disturbs nobody */
    record AskVote(JobId job, long term, boolean trial, long length, long lastTerm)
            implements Request<Voted>, Message.Urgent {}

    record Voted(long term, boolean granted) {}

    /** The keeper lives. Unlike {@link Append}, this never waits for a disk or for large values. */
    record Pulse(JobId job, long term, JobStatus status) implements Request<Felt>, Message.Urgent {}

    record Felt(long term) {}

    /** Lines to put after the one at {@code after}, provided that it has that epoch. */
    record Append(JobId job, long term, long after, long afterTerm, List<Stored.Line> lines)
            implements Request<Appended> {}

    /** @param length if they were taken, how far the log now matches on disk; if not, where to try next */
    record Appended(long term, boolean taken, long length) {}

    record Sealed(JobId job, Seal seal) implements Message {}
}
