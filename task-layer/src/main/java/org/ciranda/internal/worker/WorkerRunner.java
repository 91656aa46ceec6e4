package org.ciranda.internal.worker;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.ciranda.comm.Loop;
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.worker.WorkerHandle.State;
import org.ciranda.internal.worker.code.JarExtractor;
import org.ciranda.internal.worker.code.RefCountedCache;

/** Runs attempts in worker processes: one for each busy slot, started when first needed and then reused. */
public final class WorkerRunner implements TaskRunner.Real {
    private final Loop loop;
    private final Executor threads;
    private final TaskValues.Shared shared;
    private final Path scratch;
    private final WorkerCommand command;
    private final String invite;
    private final RefCountedCache<JarExtractor.Code, List<Path>> jars;

    /**
     * Oldest first, so that the warmest JVMs get the work and the rest time out. Also read by {@link #close}, off the
     * loop.
     */
    private final List<WorkerHandle> workers = new CopyOnWriteArrayList<>();

    private final Queue<WorkerRun> waiting = new ArrayDeque<>();

    /**
     * @param threads starts whatever it is given at once
     * @param invite for each {@link Worker#invite}
     */
    public WorkerRunner(
            Loop loop,
            Executor threads,
            ScheduledExecutorService timer,
            BlobFolder blobs,
            Path scratch,
            WorkerCommand command,
            String invite) {
        this.loop = loop;
        this.threads = threads;
        this.shared = new TaskValues.Shared(blobs, new DecodedValues(), threads, Optional::empty);
        this.scratch = scratch;
        this.command = command;
        this.invite = invite;
        this.jars = new RefCountedCache<>(new JarExtractor(scratch), timer);
    }

    @Override
    public Session open(JobSpec job, TaskServices services) {
        JobCodeFiles files =
                new JobCodeFiles(job, services, new TaskValues(shared, NodeLink.direct(loop, services)), jars);
        return new Session() {
            @Override
            public Run start(List<Attempt> batch, Observer observer) {
                WorkerRun run = new WorkerRun(files, batch, observer);
                waiting.add(run);
                assign();
                return run;
            }

            @Override
            public void close() {
                workers.forEach(worker -> worker.unload(files));
                threads.execute(files::release);
            }
        };
    }

    @Override
    public boolean shrink() {
        List<WorkerHandle> idle = inState(State.IDLE).toList();
        idle.forEach(WorkerHandle::terminate);
        return !idle.isEmpty();
    }

    @Override
    public void close() {
        workers.forEach(WorkerHandle::kill);
        jars.close();
    }

    /** A worker that is stopping is worth waiting for: it is likely to be free sooner than a new one. */
    private void assign() {
        workers.removeIf(worker -> worker.state() == State.DEAD);
        waiting.removeIf(WorkerRun::isKilled);
        while (!waiting.isEmpty()) {
            Optional<WorkerHandle> idle = inState(State.IDLE).findFirst();
            if (idle.isEmpty() && inState(State.STOPPING).count() >= waiting.size()) {
                return;
            }
            waiting.remove().startOn(idle.orElseGet(this::launch));
        }
    }

    private Stream<WorkerHandle> inState(State state) {
        return workers.stream().filter(worker -> worker.state() == state);
    }

    private WorkerHandle launch() {
        WorkerHandle worker =
                new WorkerHandle(loop, threads, new WorkerProcess(command, scratch, threads), this::assign);
        workers.add(worker);
        worker.launch(invite, shared.folder());
        return worker;
    }
}
