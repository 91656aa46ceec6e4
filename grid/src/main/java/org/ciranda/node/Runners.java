package org.ciranda.node;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import org.ciranda.task.JobId;
import org.ciranda.task.node.World;
import org.ciranda.task.run.Runner;
import org.ciranda.task.run.ThreadRunner;
import org.ciranda.task.run.WorkerRunner;

/** Makes the runner that a node's settings ask for. */
record Runners(Settings settings, Executor threads, ScheduledExecutorService timer, Map<JobId, ClassLoader> submitted) {
    /** @param invite lets a worker process connect as a client; empty if the node has no port */
    Runner.Real open(World world, Path scratch, String invite) {
        if (settings.workers != null) {
            return new WorkerRunner(world.loop(), threads, timer, world.chunks(), scratch, settings.workers, invite);
        }
        return new ThreadRunner(
                world.loop(),
                work -> threads.execute(settings.aroundTasks.apply(work)),
                timer,
                world.chunks(),
                scratch,
                job -> Optional.ofNullable(submitted.get(job)));
    }
}
