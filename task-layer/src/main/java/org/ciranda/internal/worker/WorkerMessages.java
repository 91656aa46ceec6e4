package org.ciranda.internal.worker;

import java.util.List;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.JobCode;
import org.ciranda.internal.protocol.JobId;

/** The messages between a node and a worker process. A worker runs one batch at a time, so batches need no ids. */
final class WorkerMessages {
    private WorkerMessages() {}

    /** From the node. */
    sealed interface ToWorker {}

    /** The first message. The invite is a secret, so it cannot go on the command line. */
    record Init(String invite, String blobFolder) implements ToWorker {}

    /** Comes before a job's first batch. */
    record Load(JobId job, List<String> jars, JobCode.Part function, boolean graph) implements ToWorker {}

    record Unload(JobId job) implements ToWorker {}

    record Start(JobId job, List<Attempt> batch) implements ToWorker {}

    record Trim() implements ToWorker {}

    record Answer(long question, TaskServices.TaskReply reply) implements ToWorker {}

    /** Answered with {@link Stopped}, even if the batch had ended. */
    record Stop() implements ToWorker {}

    /** From the worker. */
    sealed interface FromWorker {}

    record StatusUpdate(TaskRunner.Status status) implements FromWorker {}

    record Question(long number, JobId job, TaskServices.TaskRequest request) implements FromWorker {}

    record Waiting(boolean waiting) implements FromWorker {}

    /** The task has returned, and has left no process behind. */
    record Stopped() implements FromWorker {}
}
