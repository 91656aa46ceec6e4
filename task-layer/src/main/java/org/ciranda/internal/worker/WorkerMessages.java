package org.ciranda.internal.worker;

import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.JobId;

/** What a node and a worker process tell each other. A worker has one batch at a time, so none is named. */
final class WorkerMessages {
    private WorkerMessages() {}

    /** From the node. */
    sealed interface ToWorker {}

    /** Comes first. It is here, and not among the arguments, because it is a secret. */
    record Init(String invite) implements ToWorker {}

    /** Comes before a job's first batch. */
    record Load(JobId job, List<String> jars, Bytes function) implements ToWorker {}

    record Unload(JobId job) implements ToWorker {}

    record Start(JobId job, List<Attempt> batch) implements ToWorker {}

    record Trim() implements ToWorker {}

    /** The keeper has the last checkpoint; or the last piece, at this position. */
    record Stored(long position) implements ToWorker {}

    /** Answered with {@link Stopped}, even if the batch had ended. */
    record Stop() implements ToWorker {}

    /** From the worker. */
    sealed interface FromWorker {}

    record StatusUpdate(TaskRunner.Status status) implements FromWorker {}

    record Checkpoint(Bytes state) implements FromWorker {}

    record Attachment(AttachmentChunk chunk) implements FromWorker {}

    record Waiting(boolean waiting) implements FromWorker {}

    /** The task has returned, and has left no process behind. */
    record Stopped() implements FromWorker {}
}
