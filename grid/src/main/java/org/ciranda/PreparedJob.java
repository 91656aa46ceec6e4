package org.ciranda;

import static java.util.Objects.requireNonNull;

import java.io.PrintStream;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.ciranda.internal.client.JobHandle;
import org.ciranda.internal.client.ResultBuffer;
import org.ciranda.internal.codec.JobFunction;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.JobCode;
import org.ciranda.internal.protocol.JobSettings;
import org.jspecify.annotations.Nullable;

/**
 * A job whose settings are fixed and whose code is packed, and that is yet to get its function and its id.
 *
 * @param durable whether it is to be on disk although it is not detached, and is submitted on a node
 * @param root the class where its function was written
 */
record PreparedJob(
        JobLauncher launcher,
        String name,
        boolean detached,
        boolean durable,
        List<JobCode.Part> jars,
        JobSettings settings,
        JobFunction.Equivalence equivalence,
        Class<?> root,
        @Nullable PrintStream printTo) {
    boolean isDurable() {
        return durable || detached || launcher.peer().self().isClient();
    }

    ValueCodec codec() {
        ValueCodec codec = launcher.codec(root.getClassLoader());
        return detached ? codec.withStore(launcher.valuesForDetached()) : codec;
    }

    /** Starts it as a job that takes one input at a time. */
    FutureJob futures(JobFunction.Body body, Consumer<FutureJob> onIdle) {
        OutcomeDecoder decoder = new OutcomeDecoder(launcher, codec(), printTo);
        FutureCompleter completer = new FutureCompleter(launcher.threads(), decoder, name);
        JobHandle handle = launcher.submit(this, body, JobHandle.Purpose.FUTURES, completer);
        decoder.started(handle);
        return FutureJob.start(handle, completer, launcher.loop(), onIdle);
    }

    /** Starts it as a graph. */
    JobHandle graph() {
        GraphProgress progress = new GraphProgress(name, launcher.threads(), printTo);
        JobHandle handle = launcher.submit(
                this,
                new Adapters.Calling(),
                printTo == null ? JobHandle.Purpose.GRAPH : JobHandle.Purpose.GRAPH_WITH_OUTCOMES,
                progress);
        if (!isDurable()) {
            var unused = handle.whenOver().thenRun(() -> launcher.freeOutputs(handle.id()));
        }
        return handle;
    }

    /** Starts it as a job over these inputs. */
    <I extends @Nullable Object, R extends @Nullable Object> Job<R> map(
            Iterable<? extends I> inputs,
            @Nullable ToDoubleFunction<? super I> cost,
            TaskFunction<? super I, ? extends R> function) {
        requireNonNull(inputs, "inputs");
        ValueCodec codec = codec();
        ResultBuffer results = new ResultBuffer();
        JobHandle handle = launcher.submit(this, new Adapters.Mapping(function), JobHandle.Purpose.MAP, results);
        OutcomeDecoder decoder = new OutcomeDecoder(launcher, codec, printTo);
        decoder.started(handle);
        Job<R> job = new Job<>(launcher, handle, results, decoder);
        boolean uploadFirst = detached || (isDurable() && inputs instanceof Collection);
        launcher.threads().execute(new InputReader<I>(handle, codec, inputs, cost, !uploadFirst));
        if (uploadFirst) {
            SlotRelease.await(handle.inputs().whenUploaded());
        }
        if (detached && !handle.inputs().isUploaded()) {
            job.requireFinished();
        }
        if (!isDurable()) {
            launcher.rememberTransient(handle.id(), job);
        }
        return job;
    }
}
