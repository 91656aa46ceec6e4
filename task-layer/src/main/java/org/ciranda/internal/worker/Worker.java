package org.ciranda.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.nested.NestedLink;
import org.ciranda.internal.os.Platform;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.internal.worker.WorkerMessages.Bind;
import org.ciranda.internal.worker.WorkerMessages.Exit;
import org.ciranda.internal.worker.WorkerMessages.GetStack;
import org.ciranda.internal.worker.WorkerMessages.Init;
import org.ciranda.internal.worker.WorkerMessages.Load;
import org.ciranda.internal.worker.WorkerMessages.ProgressUpdate;
import org.ciranda.internal.worker.WorkerMessages.Spoiled;
import org.ciranda.internal.worker.WorkerMessages.Stack;
import org.ciranda.internal.worker.WorkerMessages.Start;
import org.ciranda.internal.worker.WorkerMessages.StatusUpdate;
import org.ciranda.internal.worker.WorkerMessages.Stop;
import org.ciranda.internal.worker.WorkerMessages.Stopped;
import org.ciranda.internal.worker.WorkerMessages.ToWorker;
import org.ciranda.internal.worker.WorkerMessages.Trim;
import org.ciranda.internal.worker.WorkerMessages.Unload;
import org.ciranda.internal.worker.WorkerMessages.Waiting;
import org.ciranda.internal.worker.code.JobClassLoader;
import org.jspecify.annotations.Nullable;

/** The main object of a worker process. It runs each batch on a thread of its own, with the system class loader. */
public final class Worker {
    /** The batch that the node gave to this thread, which may be running another grid's tasks inside it. */
    private static final ThreadLocal<@Nullable AttemptBatchRunner> OWN = new ThreadLocal<>();

    private final WorkerConnection connection;
    private final Init init;
    private final JobClassLoader loader = (JobClassLoader) ClassLoader.getSystemClassLoader();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> new Thread(work, "ciranda-task"));
    private final TaskValues.Shared shared;
    private final ProgramState program;
    private final Map<JobId, JobLoader> jobs = new HashMap<>();

    /** By the node's number, until their threads are done with them. */
    private final ConcurrentNavigableMap<Long, Batch> batches = new ConcurrentSkipListMap<>();

    private UnaryOperator<Runnable> aroundTasks = UnaryOperator.identity();

    private record Batch(AttemptBatchRunner runner, long received, CompletableFuture<Void> returned) {}

    /** Connects to the node. */
    public Worker(Path addressFile) throws IOException {
        connection = new WorkerConnection(addressFile);
        init = connection.receiveInit();
        Path blobs = Path.of(init.blobFolder());
        if (init.confined()) {
            Files.createDirectories(blobs);
            LeftProcesses.enable();
        }
        shared = new TaskValues.Shared(
                new BlobFolder(() -> blobs), new DecodedValues(), threads, this::responsibleBatch);
        program = ProgramState.shipped(loader, true, () -> connection.send(new Spoiled()));
    }

    public NodeInfo node() {
        return init.node();
    }

    /** Whether there can be other nodes. */
    public boolean isNetworked() {
        return init.networked();
    }

    /** Whether no task is waiting for this worker yet. */
    public boolean isSpare() {
        return init.spare();
    }

    public BlobFolder blobs() {
        return shared.folder();
    }

    public NestedLink link() {
        return connection;
    }

    /**
     * Serves the node on other threads. The process ends when the node says so, or goes.
     *
     * @param around wraps what each of the threads that run tasks does
     */
    public void start(UnaryOperator<Runnable> around) {
        aroundTasks = around;
        OutputCapture.install(UTF_8, () -> responsibleBatch().map(AttemptBatchRunner::capture));
        connection.start(this::handle, () -> batches.values().forEach(batch -> batch.runner.flushProgress()));
    }

    /** A thread that is no batch's own is taken to work for the newest batch that is not waiting. */
    private Optional<AttemptBatchRunner> responsibleBatch() {
        return Optional.ofNullable(OWN.get())
                .or(() -> batches.descendingMap().values().stream()
                        .map(Batch::runner)
                        .min(Comparator.comparing(batch -> !batch.isActive())));
    }

    private void handle(ToWorker message) {
        if (message instanceof Start start) {
            start(start);
        } else if (message instanceof Trim trim) {
            Optional.ofNullable(batches.get(trim.run())).ifPresent(batch -> trim(batch, trim.afterMicros()));
        } else if (message instanceof Load load) {
            JobSpec job = load.job();
            NodeLink link = connection.forJob(job.id());
            jobs.put(
                    job.id(),
                    new JobLoader(
                            job,
                            job.site().equals(node().peer().site()) && !init.confined(),
                            () -> program,
                            new TaskValues(shared, init.confined() ? new ConfinedNodeLink(link, blobs()) : link),
                            shared.decoded()));
        } else if (message instanceof Unload unload) {
            requireNonNull(jobs.remove(unload.job())).release();
        } else if (message instanceof Stop stop) {
            stop(stop.run());
        } else if (message instanceof GetStack get) {
            Optional.ofNullable(batches.get(get.run())).ifPresent(batch -> batch.runner.requestStack());
        } else if (message instanceof Bind bind) {
            bind(bind);
        } else if (message instanceof Exit) {
            threads.execute(() -> {
                PerWorkerValues.close(value -> true);
                System.exit(0);
            });
        }
    }

    private void bind(Bind bind) {
        try {
            loader.open(bind.classPath().stream().map(Path::of).toList(), bind.wholeClassPath(), bind.assertions());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Libraries that scan the class path, or start a JVM, read it here.
        List<String> entries = new ArrayList<>(bind.classPath());
        if (!bind.wholeClassPath()) {
            entries.add(System.getProperty("java.class.path"));
        }
        System.setProperty("java.class.path", String.join(File.pathSeparator, entries));
    }

    private void start(Start start) {
        ForwardingObserver observer = new ForwardingObserver(start.run());
        if (program.isSpoiledFor(start.job())) {
            program.spoil();
            observer.status(new TaskRunner.Status(AttemptBatchRunner.micros(), List.of(), Optional.empty(), false));
            return;
        }
        Batch batch = new Batch(
                new AttemptBatchRunner(
                        requireNonNull(jobs.get(start.job())),
                        start.batch(),
                        observer,
                        Optional.of(connection::awaitSent)),
                AttemptBatchRunner.micros(),
                new CompletableFuture<>());
        batches.put(start.run(), batch);
        threads.execute(aroundTasks.apply(() -> {
            OWN.set(batch.runner);
            try {
                batch.runner.run();
            } finally {
                OWN.remove();
                batches.remove(start.run());
                batch.returned.complete(null);
            }
        }));
    }

    /** On a busy machine, a batch and the order to trim it can come together. Trimmed at once, every batch would run a single task. */
    private static void trim(Batch batch, long afterMicros) {
        long early = batch.received + afterMicros - AttemptBatchRunner.micros();
        if (early > 0) {
            CompletableFuture.delayedExecutor(early, TimeUnit.MICROSECONDS, Runnable::run)
                    .execute(batch.runner::trim);
        } else {
            batch.runner.trim();
        }
    }

    private void stop(long run) {
        Optional<Batch> batch = Optional.ofNullable(batches.get(run));
        batch.ifPresent(running -> running.runner.kill());
        var unused = batch.map(Batch::returned)
                .orElse(CompletableFuture.completedFuture(null))
                .thenRunAsync(
                        () -> {
                            // A child process may belong to the killed task or to an earlier one. Ending the worker
                            // ends both.
                            if (!Platform.CURRENT.forks(ProcessHandle.current()).isEmpty()) {
                                program.spoil();
                            }
                            killLeftProcessesUnlessRunning(0);
                            connection.send(new Stopped(run));
                        },
                        threads);
    }

    /** Nothing tells whose a process is, so they are left while another batch than the ended one may need them. */
    private void killLeftProcessesUnlessRunning(long ended) {
        if (init.confined()
                && batches.entrySet().stream()
                        .allMatch(batch -> batch.getKey() == ended
                                || batch.getValue().runner.hasEnded())) {
            LeftProcesses.kill();
        }
    }

    private final class ForwardingObserver implements TaskRunner.Observer {
        private final long run;

        ForwardingObserver(long run) {
            this.run = run;
        }

        @Override
        public void status(TaskRunner.Status status) {
            if (status.runningSince().isEmpty()) {
                killLeftProcessesUnlessRunning(run);
            }
            connection.send(new StatusUpdate(run, status));
        }

        @Override
        public void waiting(boolean waiting) {
            connection.send(new Waiting(run, waiting));
        }

        @Override
        public void progress(TaskRunner.Progress progress) {
            connection.send(new ProgressUpdate(run, progress));
        }

        @Override
        public void stack(String stack) {
            connection.send(new Stack(run, stack));
        }
    }
}
