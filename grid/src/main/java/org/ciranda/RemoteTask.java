package org.ciranda;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One task of an executor, and its future. It starts once: on the grid, or in a thread that {@link #run}s it. */
final class RemoteTask<T extends @Nullable Object> extends GridFuture<T> implements RunnableFuture<T> {
    /** @param discard frees the blobs and refs of a task that is not going to be sent */
    record Encoded(Supplier<CompletableFuture<@Nullable Object>> send, Runnable discard) {}

    private final Callable<T> task;
    private final @Nullable Runnable executed;
    private final Encoded encoded;
    private final Function<@Nullable Object, T> resultOf;
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<@Nullable Void> interrupted = new CompletableFuture<>();

    /** @param executed what was given to {@code Executor.execute}, if that is how it came */
    RemoteTask(Callable<T> task, @Nullable Runnable executed, Encoded encoded, Function<@Nullable Object, T> resultOf) {
        this.task = task;
        this.executed = executed;
        this.encoded = encoded;
        this.resultOf = resultOf;
        var unused = whenComplete((result, failure) -> {
            if (!started.getAndSet(true)) {
                encoded.discard.run();
            }
        });
    }

    /** Gives the grid's future, whose outcome is for {@link #finish}; or null if there is nothing left to start. */
    @Nullable
    CompletableFuture<@Nullable Object> send() {
        if (!start()) {
            return null;
        }
        try {
            CompletableFuture<@Nullable Object> remote = encoded.send.get();
            var unused = interrupted.thenRun(() -> remote.cancel(true));
            return remote;
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    void finish(@Nullable Object returned, @Nullable Throwable failure) {
        if (failure == null) {
            complete(resultOf.apply(returned));
        } else {
            completeExceptionally(failure);
        }
    }

    /** The task as its submitter knows it. */
    Runnable asSubmitted() {
        return executed == null ? this : executed;
    }

    /** Stops the task on its node, even if its future was cancelled earlier and it was left to run. */
    void interrupt() {
        super.cancel(true);
        interrupted.complete(null);
    }

    /** Unlike a {@code CompletableFuture}, a pool's future says whether it was this call that cancelled it. */
    @Override
    public boolean cancel(boolean interrupt) {
        boolean cancelled = !isDone() && super.cancel(interrupt);
        if (cancelled && interrupt) {
            interrupt();
        }
        return cancelled;
    }

    @Override
    public void run() {
        if (start()) {
            encoded.discard.run();
            try {
                complete(task.call());
            } catch (Exception | Error e) {
                completeExceptionally(e);
            }
        }
    }

    private boolean start() {
        return !isDone() && !started.getAndSet(true);
    }
}
