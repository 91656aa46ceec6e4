package org.ciranda.internal.node;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.worker.TaskRunner;
import org.ciranda.internal.worker.ThreadRunner;
import org.ciranda.internal.worker.WorkerRunner;

/** Makes the runner that a node's settings ask for. */
record TaskRunnerFactory(
        PeerSettings settings, Executor threads, ScheduledExecutorService timer, Map<JobId, ClassLoader> submitted) {
    /** @param invite lets a worker process connect as a client; empty if the node has no port */
    TaskRunner.Real open(Environment environment, Path scratch, String invite) {
        if (settings.workers != null) {
            return new WorkerRunner(
                    environment.loop(),
                    threads,
                    timer,
                    (BlobFolder) environment.blobs(),
                    scratch,
                    settings.workers,
                    invite);
        }
        return new ThreadRunner(
                environment.loop(),
                work -> threads.execute(settings.aroundTasks.apply(work)),
                timer,
                (BlobFolder) environment.blobs(),
                scratch,
                job -> Optional.ofNullable(submitted.get(job)));
    }
}
