package org.ciranda.internal.worker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.codec.RefHandle;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.DataMessages.SpawnedTask;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.worker.code.JobClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * Runs attempts one after another on a thread, in a node or in a worker process. Other threads may trim or kill it. It
 * calls its observer under its lock, which keeps the calls in order, so the observer must not block.
 */
final class AttemptBatchRunner implements Runnable, TaskRunner.Run, AttemptContext {
    static final ThreadLocal<@Nullable AttemptContext> CURRENT = new ThreadLocal<>();

    private final JobId job;
    private final LoadedFunction.Source source;
    private final List<Attempt> attempts;
    private final TaskRunner.Observer observer;
    private final List<AttemptResult> finished = new ArrayList<>();
    private final OutputCapture capture = new OutputCapture();
    private @Nullable Thread thread;
    private @Nullable LoadedFunction loaded;
    private @Nullable Attempt current;
    private Bytes checkpoint = Bytes.EMPTY;
    private long attemptStarted;
    private long weight;
    private int next;
    private int spawned;
    private String unfit = "";
    private boolean trimmed;
    private boolean ended;
    private volatile boolean killed;

    AttemptBatchRunner(JobId job, LoadedFunction.Source source, List<Attempt> attempts, TaskRunner.Observer observer) {
        this.job = job;
        this.source = source;
        this.attempts = attempts;
        this.observer = observer;
    }

    /** The batch that this thread runs. */
    static Optional<AttemptBatchRunner> ofThisThread() {
        return CURRENT.get() instanceof AttemptBatchRunner batch ? Optional.of(batch) : Optional.empty();
    }

    static long micros() {
        return System.nanoTime() / 1_000;
    }

    /** The output capture of this thread's attempt. Empty if the job was submitted from this JVM. */
    static Optional<OutputCapture> currentRemoteCapture() {
        return CURRENT.get() instanceof AttemptBatchRunner batch
                        && batch.loaded != null
                        && batch.loaded.loader() instanceof JobClassLoader
                ? Optional.of(batch.capture)
                : Optional.empty();
    }

    OutputCapture capture() {
        return capture;
    }

    @Override
    public void run() {
        Thread self = Thread.currentThread();
        ClassLoader before = self.getContextClassLoader();
        synchronized (this) {
            thread = self;
        }
        try {
            LoadedFunction function = source.get();
            loaded = function;
            self.setContextClassLoader(function.loader());
            CURRENT.set(this);
            for (Attempt attempt = advance(null); attempt != null; ) {
                AttemptResult result =
                        TaskInvoker.invoke(function, attempt, attemptStarted).printing(capture.take());
                attempt = advance(
                        unfit.isEmpty()
                                ? result
                                : AttemptResult.without(EndReason.UNFIT, result.started(), result.took(), unfit));
            }
        } catch (IOException | RuntimeException | Error e) {
            end(AttemptResult.without(
                    EndReason.UNFIT, micros(), 0, "the job's function cannot be loaded: " + TaskInvoker.describe(e)));
        } finally {
            CURRENT.remove();
            self.setContextClassLoader(before);
        }
    }

    @Override
    public synchronized void trim() {
        if (!trimmed) {
            trimmed = true;
            if (current != null) {
                reportStatus(Optional.of(attemptStarted));
            }
        }
    }

    @Override
    public synchronized void kill() {
        killed = true;
        if (thread != null && !ended) {
            thread.interrupt();
        }
    }

    @Override
    public JobId job() {
        return job;
    }

    @Override
    public synchronized long task() {
        return requireNonNull(current).id().task();
    }

    @Override
    public boolean isCancelled() {
        return killed;
    }

    @Override
    public void checkpoint(Serializable state) throws IOException, InterruptedException {
        try {
            Bytes bytes = requireNonNull(loaded).codec().encode(state);
            synchronized (this) {
                if (killed) {
                    throw new InterruptedException("the attempt was cancelled");
                }
                // The node must know which attempt is running before it receives a checkpoint from it.
                trim();
                checkpoint = bytes;
            }
            node().ask(new TaskServices.Checkpoint(attemptKey().orElseThrow(), bytes));
        } catch (InterruptedIOException e) {
            Thread.interrupted();
            throw new InterruptedException(e.getMessage());
        }
    }

    @Override
    public Blob attach(InputStream bytes) throws IOException {
        refuseOnGuest("only a node that the job trusts can attach to a result");
        return requireNonNull(loaded).codec().store().write(bytes::transferTo);
    }

    @Override
    public Optional<ValueCodec> graphCodec() {
        return Optional.ofNullable(loaded).filter(LoadedFunction::graph).map(LoadedFunction::codec);
    }

    @Override
    public List<RefHandle> spawn(List<Bytes> inputs) throws IOException {
        refuseOnGuest("only a node that the job trusts can spawn tasks");
        Attempt parent = requireNonNull(current);
        List<SpawnedTask> tasks = inputs.stream()
                .map(input -> SpawnedTask.by(parent, spawned++, input))
                .toList();
        for (List<SpawnedTask> batch : Limits.batches(tasks, task -> Limits.weigh(task.input()))) {
            node().ask(new TaskServices.Spawn(batch));
        }
        ValueCodec codec = requireNonNull(loaded).codec();
        List<RefHandle> refs = new ArrayList<>();
        for (SpawnedTask task : tasks) {
            refs.add(codec.store().open(new RefId(job, task.key()), codec));
        }
        return refs;
    }

    @Override
    public void flushSpawns() throws IOException {
        if (spawned > 0) {
            node().ask(new TaskServices.Spawn(List.of()));
        }
    }

    synchronized Optional<Long> attemptKey() {
        return Optional.ofNullable(current).map(attempt -> attempt.id().key());
    }

    @Override
    public Optional<Object> restore() throws IOException {
        return checkpoint.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(requireNonNull(loaded).codec().decode(checkpoint));
    }

    @Override
    public synchronized void waiting(boolean waiting) {
        if (!killed) {
            trim();
            observer.waiting(waiting);
        }
    }

    private NodeLink node() {
        return requireNonNull(loaded).node();
    }

    /** The attempt ends as unfit whatever the task makes of the exception, so that a trusted node runs the task. */
    private void refuseOnGuest(String why) throws IOException {
        if (requireNonNull(current).kind() == Attempt.Kind.GUEST) {
            unfit = why;
            throw new IOException(why);
        }
    }

    /** Notes how the last attempt ended, and starts the next if there is to be one. */
    private synchronized @Nullable Attempt advance(@Nullable AttemptResult last) {
        if (killed || (last != null && (trimmed || next == attempts.size() || weight >= Limits.BATCH_BYTES))) {
            end(last);
            return null;
        }
        if (last != null) {
            finished.add(last);
            weight += last.weight();
            // One task's interrupt is not meant for the next.
            Thread.interrupted();
        }
        attemptStarted = last == null ? micros() : last.started() + last.took();
        current = attempts.get(next++);
        checkpoint = current.checkpoint();
        spawned = 0;
        unfit = "";
        if (trimmed) {
            reportStatus(Optional.of(attemptStarted));
        }
        return current;
    }

    private synchronized void end(@Nullable AttemptResult last) {
        if (last != null) {
            finished.add(last);
        }
        ended = true;
        current = null;
        reportStatus(Optional.empty());
    }

    private void reportStatus(Optional<Long> runningSince) {
        if (!killed) {
            observer.status(new TaskRunner.Status(micros(), List.copyOf(finished), runningSince));
        }
        finished.clear();
    }
}
