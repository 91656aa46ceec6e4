package org.ciranda;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.codec.ValueCodec;
import org.jspecify.annotations.Nullable;

/**
 * A function on the grid, to call with one input at a time. Calls that come close together share a job, and so share
 * messages. Thread-safe.
 */
public final class RemoteFunction<I extends @Nullable Object, R extends @Nullable Object> {
    private final ValueCodec codec;
    private final Function<Consumer<FutureJob>, FutureJob> opener;
    private final Consumer<RemoteFunction<I, R>> onIdle;
    private volatile @Nullable FutureJob current;

    RemoteFunction(
            ValueCodec codec, Function<Consumer<FutureJob>, FutureJob> opener, Consumer<RemoteFunction<I, R>> onIdle) {
        this.codec = codec;
        this.opener = opener;
        this.onIdle = onIdle;
    }

    /**
     * Blocks only while very many tasks are outstanding. The future fails with what the task threw, or else with a
     * {@link GridException}. Callbacks that are not {@code Async} hold up other futures, and should be brief.
     */
    public CompletableFuture<R> submit(I input) {
        return encodeAndSubmit(codec, input, this::submitEncoded);
    }

    /** An input is encoded before its job is opened, since a job that has to wait long for its first input closes as idle. */
    static <R extends @Nullable Object> CompletableFuture<R> encodeAndSubmit(
            ValueCodec codec, @Nullable Object input, Function<Bytes, CompletableFuture<R>> submit) {
        try {
            return submit.apply(codec.encode(input));
        } catch (IOException e) {
            return CompletableFuture.failedFuture(new GridException("The task cannot be sent: " + e.getMessage(), e));
        }
    }

    ValueCodec codec() {
        return codec;
    }

    CompletableFuture<R> submitEncoded(Bytes input) {
        for (FutureJob job = current; ; job = after(job)) {
            CompletableFuture<R> future = job == null ? null : job.submit(input);
            if (future != null) {
                return future;
            }
        }
    }

    private synchronized FutureJob after(@Nullable FutureJob closed) {
        FutureJob job = current;
        if (job == null || job == closed) {
            job = opener.apply(idle -> {
                idle.complete();
                onIdle.accept(this);
            });
            current = job;
        }
        return job;
    }
}
