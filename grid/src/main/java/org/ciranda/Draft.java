package org.ciranda;

import static java.util.Objects.requireNonNull;

import java.io.PrintStream;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.ciranda.event.JobState;
import org.ciranda.internal.codec.JobFunction;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.JobSettings;
import org.jspecify.annotations.Nullable;

/**
 * A job that is yet to get its function and its id.
 *
 * @param root the class where its function was written
 */
record Draft(
        Jobs jobs,
        String name,
        boolean detached,
        List<Blob> code,
        JobSettings settings,
        JobFunction.Equivalence sameness,
        Class<?> root,
        @Nullable PrintStream printTo) {
    boolean isDurable() {
        return detached || jobs.peer().self().isClient();
    }

    /** Starts it as a job that takes one input at a time. */
    Futures futures(JobFunction.Body body, Consumer<Futures> onIdle) {
        return jobs.submit(this, body, id -> new Futures(jobs, id, isDurable(), codec(), onIdle));
    }

    /** Starts it as a job over these inputs. */
    <I extends @Nullable Object, R extends @Nullable Object> Job<R> map(
            Iterable<? extends I> inputs,
            @Nullable ToDoubleFunction<? super I> cost,
            TaskFunction<? super I, ? extends R> function) {
        requireNonNull(inputs, "inputs");
        Arrivals arrivals = jobs.submit(
                this, new Adapters.Mapping(function), id -> new Arrivals(jobs, id, isDurable(), true, codec()));
        boolean uploadFirst = detached || (isDurable() && inputs instanceof Collection);
        jobs.threads().execute(new InputReader<I>(arrivals, inputs, cost, !uploadFirst));
        if (uploadFirst) {
            arrivals.feeder.awaitUpload();
        }
        if (detached && !arrivals.feeder.isUploaded()) {
            Arrivals.End end = arrivals.awaitEnd();
            if (end.state() != JobState.FINISHED) {
                throw arrivals.exception(end.state(), end.cause());
            }
        }
        return jobs.remember(new Job<>(arrivals), isDurable());
    }

    ValueCodec codec() {
        return jobs.values(root.getClassLoader());
    }
}
