package org.ciranda.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.os.Platform;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.worker.WorkerMessages.Answer;
import org.ciranda.internal.worker.WorkerMessages.FromWorker;
import org.ciranda.internal.worker.WorkerMessages.Init;
import org.ciranda.internal.worker.WorkerMessages.Load;
import org.ciranda.internal.worker.WorkerMessages.Question;
import org.ciranda.internal.worker.WorkerMessages.Start;
import org.ciranda.internal.worker.WorkerMessages.StatusUpdate;
import org.ciranda.internal.worker.WorkerMessages.Stop;
import org.ciranda.internal.worker.WorkerMessages.Stopped;
import org.ciranda.internal.worker.WorkerMessages.ToWorker;
import org.ciranda.internal.worker.WorkerMessages.Trim;
import org.ciranda.internal.worker.WorkerMessages.Unload;
import org.ciranda.internal.worker.WorkerMessages.Waiting;
import org.ciranda.internal.worker.code.JobClassLoader;
import org.ciranda.internal.worker.code.RefCountedCache;
import org.jspecify.annotations.Nullable;

/** The main object of a worker process. One thread runs batches, one receives from the node, and one sends to it. */
public final class Worker {
    private final WorkerLink link;
    private final String invite;
    private final BlockingQueue<Runnable> work = new LinkedBlockingQueue<>();
    private final BlockingQueue<FromWorker> outbox = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<TaskServices.TaskReply>> unanswered = new ConcurrentHashMap<>();
    private final AtomicLong questions = new AtomicLong();
    private final TaskValues.Shared shared;
    private final Map<JobId, LazyFunction> functions = new HashMap<>();
    private final RefCountedCache<List<String>, JobClassLoader> loaders =
            new RefCountedCache<>(new ClassLoaderLifecycle(), Executors.newSingleThreadScheduledExecutor());
    private volatile @Nullable AttemptBatchRunner batch;

    /** Connects to the node. */
    public Worker(Path socket) throws IOException {
        link = new WorkerLink(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
        Init init = (Init) link.receiveFromNode();
        invite = init.invite();
        Path blobs = Path.of(init.blobFolder());
        // A worker runs one task at a time, so any of its threads works for that task.
        shared = new TaskValues.Shared(
                new BlobFolder(() -> blobs),
                new DecodedValues(),
                Executors.newCachedThreadPool(),
                () -> Optional.ofNullable(batch));
    }

    /** The invite with which tasks submit nested jobs. */
    public String invite() {
        return invite;
    }

    /** Runs tasks on this thread. It never returns: the process ends when its node goes. */
    public void serve() {
        // A worker runs one task at a time, so what any of its threads prints is that task's.
        OutputCapture.install(UTF_8, () -> Optional.ofNullable(batch).map(AttemptBatchRunner::capture));
        repeat("ciranda-from-node", () -> handle(link.receiveFromNode()));
        repeat("ciranda-to-node", () -> link.send(Uninterruptibles.takeUninterruptibly(outbox)));
        while (true) {
            Runnable next = Uninterruptibles.takeUninterruptibly(work);
            // One batch's interrupt is not meant for the next.
            Thread.interrupted();
            next.run();
        }
    }

    private void handle(ToWorker message) {
        if (message instanceof Start start) {
            unanswered.values().forEach(reply -> reply.complete(TaskServices.TaskReply.failed("its task has ended")));
            unanswered.clear();
            batch = new AttemptBatchRunner(
                    start.job(), requireNonNull(functions.get(start.job())), start.batch(), new ForwardingObserver());
            work.add(batch);
        } else if (message instanceof Load load) {
            functions.put(load.job(), new LazyFunction(load));
        } else if (message instanceof Unload unload) {
            work.add(requireNonNull(functions.remove(unload.job()))::release);
            batch = batch != null && batch.job().equals(unload.job()) ? null : batch;
        } else if (message instanceof Answer answer) {
            Optional.ofNullable(unanswered.remove(answer.question()))
                    .ifPresent(reply -> reply.complete(answer.reply()));
        } else if (message instanceof Trim && batch != null) {
            batch.trim();
        } else if (message instanceof Stop) {
            stop();
        }
    }

    private CompletableFuture<TaskServices.TaskReply> ask(JobId job, TaskServices.TaskRequest request) {
        CompletableFuture<TaskServices.TaskReply> reply = new CompletableFuture<>();
        long number = questions.incrementAndGet();
        unanswered.put(number, reply);
        outbox.add(new Question(number, job, request));
        return reply;
    }

    private void stop() {
        if (batch != null) {
            batch.kill();
        }
        work.add(() -> {
            // A child process may belong to the killed task or to an earlier one. Exiting ends both, and later tasks
            // restart theirs.
            if (!Platform.CURRENT.forks(ProcessHandle.current()).isEmpty()) {
                exit();
            }
            outbox.add(new Stopped());
        });
    }

    private static void repeat(String name, BlockingIo.Action step) {
        Runnable untilTheNodeGoes = () -> {
            try {
                while (true) {
                    step.run();
                }
            } catch (IOException nodeGone) {
                exit();
            }
        };
        Thread thread = new Thread(untilTheNodeGoes, name);
        thread.setUncaughtExceptionHandler((failed, thrown) -> {
            System.err.println(TaskInvoker.describe(thrown));
            exit();
        });
        thread.start();
    }

    private static void exit() {
        Platform.CURRENT.forks(ProcessHandle.current()).forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(1);
    }

    /** One job's function, loaded by its first batch. Used on the tasks' thread. */
    private final class LazyFunction implements LoadedFunction.Source {
        private final Load load;
        private @Nullable ClassLoader loader;
        private @Nullable LoadedFunction loaded;

        LazyFunction(Load load) {
            this.load = load;
        }

        @Override
        public LoadedFunction get() throws IOException {
            if (loader == null) {
                loader = loaders.acquire(load.jars());
            }
            if (loaded == null) {
                loaded = LoadedFunction.of(
                        load.function(),
                        loader,
                        new TaskValues(shared, request -> ask(load.job(), request)),
                        load.graph());
            }
            return loaded;
        }

        void release() {
            if (loaded != null) {
                shared.decoded().forget(loaded.codec());
            }
            if (loader != null) {
                loaders.release(load.jars());
            }
        }
    }

    private final class ForwardingObserver implements TaskRunner.Observer {
        @Override
        public void status(TaskRunner.Status status) {
            outbox.add(new StatusUpdate(status));
        }

        @Override
        public void waiting(boolean waiting) {
            outbox.add(new Waiting(waiting));
        }
    }

    private final class ClassLoaderLifecycle implements RefCountedCache.Lifecycle<List<String>, JobClassLoader> {
        @Override
        public JobClassLoader create(List<String> jars) throws IOException {
            return new JobClassLoader(jars.stream().map(Path::of).toList());
        }

        @Override
        public void destroy(List<String> jars, JobClassLoader loader) throws IOException {
            shared.decoded().forget(loader);
            loader.close();
        }
    }
}
