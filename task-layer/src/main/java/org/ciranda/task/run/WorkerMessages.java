package org.ciranda.task.run;

import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.task.Attempt;
import org.ciranda.task.JobId;
import org.ciranda.task.Piece;

/** What a node and a worker process tell each other. A worker has one batch at a time, so none is named. */
final class WorkerMessages {
    private WorkerMessages() {}

    /** From the node. */
    sealed interface Order {}

    /** Comes first. It is here, and not among the arguments, because it is a secret. */
    record Welcome(String invite) implements Order {}

    /** Comes before a job's first batch. */
    record Load(JobId job, List<String> jars, Bytes function) implements Order {}

    record Unload(JobId job) implements Order {}

    record Start(JobId job, List<Attempt> batch) implements Order {}

    record Trim() implements Order {}

    /** The keeper has the last checkpoint; or the last piece, at this position. */
    record Stored(long position) implements Order {}

    /** Answered with {@link Stopped}, even if the batch had ended. */
    record Stop() implements Order {}

    /** From the worker. */
    sealed interface Notice {}

    record Progress(Runner.Status status) implements Notice {}

    record Checkpoint(Bytes state) implements Notice {}

    record Part(Piece piece) implements Notice {}

    record Waiting(boolean waiting) implements Notice {}

    /** The task has returned, and has left no process behind. */
    record Stopped() implements Notice {}
}
