package org.ciranda.task.run;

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
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.task.JobId;
import org.ciranda.task.Piece;
import org.ciranda.task.code.JobClassLoader;
import org.ciranda.task.code.Shared;
import org.ciranda.task.os.Platform;
import org.ciranda.task.run.WorkerMessages.Checkpoint;
import org.ciranda.task.run.WorkerMessages.Load;
import org.ciranda.task.run.WorkerMessages.Notice;
import org.ciranda.task.run.WorkerMessages.Order;
import org.ciranda.task.run.WorkerMessages.Part;
import org.ciranda.task.run.WorkerMessages.Progress;
import org.ciranda.task.run.WorkerMessages.Start;
import org.ciranda.task.run.WorkerMessages.Stop;
import org.ciranda.task.run.WorkerMessages.Stopped;
import org.ciranda.task.run.WorkerMessages.Stored;
import org.ciranda.task.run.WorkerMessages.Trim;
import org.ciranda.task.run.WorkerMessages.Unload;
import org.ciranda.task.run.WorkerMessages.Waiting;
import org.ciranda.task.run.WorkerMessages.Welcome;
import org.ciranda.task.store.Offload;
import org.jspecify.annotations.Nullable;

/** The inside of a worker process: a thread that runs batches, one that hears the node, and one that answers it. */
public final class Worker {
    private final Link link;
    private final String invite;
    private final BlockingQueue<Runnable> work = new LinkedBlockingQueue<>();
    private final BlockingQueue<Notice> notices = new LinkedBlockingQueue<>();
    private final Queue<LongConsumer> awaitingStore = new ConcurrentLinkedQueue<>();
    private final Map<JobId, JobFunction> functions = new HashMap<>();
    private final Shared<List<String>, JobClassLoader> loaders =
            new Shared<>(new Loaders(), Executors.newSingleThreadScheduledExecutor());
    private volatile @Nullable Batch batch;

    /** Connects to the node. */
    public Worker(Path socket) throws IOException {
        link = new Link(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
        invite = ((Welcome) link.nextOrder()).invite();
    }

    /** What {@link WorkerRunner} was given for its tasks' nested jobs. */
    public String invite() {
        return invite;
    }

    /** Runs tasks on this thread. It never returns: the process ends when its node goes. */
    public void serve() {
        // A worker runs one task at a time, so what any of its threads prints is that task's.
        Transcript.install(UTF_8, () -> Optional.ofNullable(batch).map(Batch::transcript));
        repeat("ciranda-orders", () -> obey(link.nextOrder()));
        repeat("ciranda-notices", () -> link.send(Uninterruptibles.takeUninterruptibly(notices)));
        while (true) {
            Runnable next = Uninterruptibles.takeUninterruptibly(work);
            // One batch's interrupt is not meant for the next.
            Thread.interrupted();
            next.run();
        }
    }

    private void obey(Order order) {
        if (order instanceof Start start) {
            awaitingStore.clear();
            batch = new Batch(start.job(), requireNonNull(functions.get(start.job())), start.batch(), new Relay());
            work.add(batch);
        } else if (order instanceof Load load) {
            functions.put(load.job(), new JobFunction(load));
        } else if (order instanceof Unload unload) {
            work.add(requireNonNull(functions.remove(unload.job()))::release);
            batch = batch != null && batch.job().equals(unload.job()) ? null : batch;
        } else if (order instanceof Stored stored) {
            awaitingStore.remove().accept(stored.position());
        } else if (order instanceof Trim && batch != null) {
            batch.trim();
        } else if (order instanceof Stop) {
            stop();
        }
    }

    private void stop() {
        if (batch != null) {
            batch.kill();
        }
        work.add(() -> {
            // A process may be an earlier task's, which later ones count on. With a new worker they start it again.
            if (!Platform.CURRENT.forks(ProcessHandle.current()).isEmpty()) {
                end();
            }
            notices.add(new Stopped());
        });
    }

    private static void repeat(String name, Offload.Action step) {
        Runnable untilTheNodeGoes = () -> {
            try {
                while (true) {
                    step.run();
                }
            } catch (IOException nodeGone) {
                end();
            }
        };
        Thread thread = new Thread(untilTheNodeGoes, name);
        thread.setUncaughtExceptionHandler((failed, thrown) -> {
            System.err.println(Call.describe(thrown));
            end();
        });
        thread.start();
    }

    private static void end() {
        Platform.CURRENT.forks(ProcessHandle.current()).forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(1);
    }

    /** One job's function, loaded by its first batch. Used on the tasks' thread. */
    private final class JobFunction implements Loaded.Source {
        private final List<String> jars;
        private Bytes serialized;
        private @Nullable ClassLoader loader;
        private @Nullable Loaded loaded;

        JobFunction(Load load) {
            this.jars = load.jars();
            this.serialized = load.function();
        }

        @Override
        public Loaded get() throws IOException {
            if (loader == null) {
                loader = loaders.acquire(jars);
            }
            if (loaded == null) {
                loaded = Loaded.of(serialized.array(), loader);
                serialized = Bytes.EMPTY;
            }
            return loaded;
        }

        void release() {
            if (loader != null) {
                loaders.release(jars);
            }
        }
    }

    private final class Relay implements Runner.Observer {
        @Override
        public void status(Runner.Status status) {
            notices.add(new Progress(status));
        }

        @Override
        public void checkpoint(Bytes state, Runnable stored) {
            awaitingStore.add(unused -> stored.run());
            notices.add(new Checkpoint(state));
        }

        @Override
        public void attach(Piece piece, LongConsumer stored) {
            awaitingStore.add(stored);
            notices.add(new Part(piece));
        }

        @Override
        public void waiting(boolean waiting) {
            notices.add(new Waiting(waiting));
        }
    }

    private static final class Loaders implements Shared.Lifecycle<List<String>, JobClassLoader> {
        @Override
        public JobClassLoader make(List<String> jars) throws IOException {
            return new JobClassLoader(jars.stream().map(Path::of).toList());
        }

        @Override
        public void end(List<String> jars, JobClassLoader loader) throws IOException {
            loader.close();
        }
    }
}
