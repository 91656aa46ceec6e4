package org.ciranda.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.codec.JobFunction;
import org.ciranda.internal.codec.RefHandle;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.DataMessages.SpawnedTask;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.RefId;
import org.jspecify.annotations.Nullable;

/** One attempt, from when its task first asks about itself. Most tasks never do. */
final class RunningTask implements AttemptContext {
    private final AttemptBatchRunner batch;
    private final JobLoader job;
    private final LoadedFunction function;
    private final Attempt attempt;
    private final WaitDetector waits;
    private volatile Bytes checkpoint;
    private volatile String unfit = "";
    private volatile @Nullable Children children;
    private int spawned;
    private boolean ended;

    RunningTask(AttemptBatchRunner batch, JobLoader job, LoadedFunction function, Attempt attempt, Thread thread) {
        this.batch = batch;
        this.job = job;
        this.function = function;
        this.attempt = attempt;
        this.checkpoint = attempt.checkpoint();
        // On another site's node, nested jobs run inside the task, and so in its slot.
        this.waits =
                new WaitDetector(thread, waiting -> batch.lendSlot(waiting && (isOnOwnSite() || children == null)));
    }

    @Override
    public JobId job() {
        return spec().id();
    }

    @Override
    public JobSpec spec() {
        return job.job();
    }

    @Override
    public long task() {
        return attempt.id().task();
    }

    @Override
    public boolean isCancelled() {
        return batch.isKilled();
    }

    @Override
    public boolean isOnOwnSite() {
        return job.isOnOwnSite();
    }

    @Override
    public List<JobFunction.CustomCodec> customCodecs() {
        return function.definition().codings();
    }

    @Override
    public void checkpoint(Serializable state) throws IOException, InterruptedException {
        try {
            Bytes bytes = function.codec().encode(state);
            if (isCancelled()) {
                throw new InterruptedException("the attempt was cancelled");
            }
            // The node must know which attempt is running before it receives a checkpoint from it.
            batch.trim();
            checkpoint = bytes;
            function.node().ask(new TaskServices.Checkpoint(attempt.id().key(), bytes));
        } catch (InterruptedIOException e) {
            Thread.interrupted();
            throw new InterruptedException(e.getMessage());
        }
    }

    @Override
    public Optional<Object> restore() throws IOException {
        return checkpoint.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(function.codec().decode(checkpoint));
    }

    @Override
    public InputStream open(List<Blob> attached) throws IOException {
        return function.codec().store().read(attached).openStream();
    }

    @Override
    public Blob attach(InputStream bytes) throws IOException {
        return function.codec().store().write(bytes::transferTo);
    }

    @Override
    public OutputStream output() {
        return new DecodingStream(UTF_8, this::print);
    }

    @Override
    public void measure(ProcessHandle helper) {
        batch.meter().follow(helper);
        // Or the node would keep what this JVM has used so far.
        batch.flushProgress();
    }

    @Override
    public Optional<ValueCodec> graphCodec() {
        return spec().graph() ? Optional.of(function.codec()) : Optional.empty();
    }

    @Override
    public List<RefHandle> spawn(List<Bytes> inputs) throws IOException {
        refuseOnGuest("only a node that the job trusts can spawn tasks");
        List<SpawnedTask> tasks = inputs.stream()
                .map(input -> SpawnedTask.by(attempt, spawned++, input))
                .toList();
        for (List<SpawnedTask> some : Limits.batches(tasks, task -> Limits.weigh(task.input()))) {
            function.node().ask(new TaskServices.Spawn(some));
        }
        List<RefHandle> refs = new ArrayList<>();
        for (SpawnedTask task : tasks) {
            refs.add(function.codec().store().open(new RefId(job(), task.key()), function.codec()));
        }
        return refs;
    }

    @Override
    public void flushSpawns() throws IOException {
        if (spawned > 0) {
            function.node().ask(new TaskServices.Spawn(List.of()));
        }
    }

    @Override
    public void refuse(String why) {
        unfit = why;
    }

    @Override
    public void waiting(boolean waiting) {
        waits.declare(waiting);
    }

    @Override
    public void expect(CompletableFuture<?> future) {
        waits.expect(future);
    }

    @Override
    public synchronized Children children(Supplier<Children> make) {
        Children made = children;
        if (made == null) {
            made = make.get();
            children = made;
            if (ended) {
                made.end(List.of());
            }
        }
        return made;
    }

    /** Returns how the attempt ends, given what its task did. */
    AttemptResult end(AttemptResult result) {
        end(result.value());
        return unfit.isEmpty()
                ? result
                : AttemptResult.without(EndReason.UNFIT, result.started(), result.took(), unfit);
    }

    void kill() {
        end(Bytes.EMPTY);
    }

    /** The batch's capture is the next attempt's once this one has ended. */
    private synchronized void print(String text) {
        if (!ended) {
            batch.capture().append(text);
        }
    }

    private void end(Bytes result) {
        Children toEnd;
        synchronized (this) {
            toEnd = ended ? null : children;
            ended = true;
        }
        waits.close();
        if (toEnd != null) {
            toEnd.end(Stream.of(result, checkpoint)
                    .flatMap(value -> Envelope.refsOf(value).stream())
                    .toList());
        }
    }

    private void refuseOnGuest(String why) throws IOException {
        if (attempt.kind() == Attempt.Kind.GUEST) {
            refuse(why);
            throw new IOException(why);
        }
    }
}
