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
    private final Callable<T> task;
    private final @Nullable Runnable executed;
    private final Supplier<CompletableFuture<@Nullable Object>> sender;
    private final Function<@Nullable Object, T> resultOf;
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<@Nullable Void> interrupted = new CompletableFuture<>();

    /** @param executed what was given to {@code Executor.execute}, if that is how it came */
    RemoteTask(
            Callable<T> task,
            @Nullable Runnable executed,
            Supplier<CompletableFuture<@Nullable Object>> sender,
            Function<@Nullable Object, T> resultOf) {
        this.task = task;
        this.executed = executed;
        this.sender = sender;
        this.resultOf = resultOf;
    }

    /** Gives the grid's future, whose outcome is for {@link #finish}; or null if there is nothing left to start. */
    @Nullable
    CompletableFuture<@Nullable Object> send() {
        if (!start()) {
            return null;
        }
        try {
            CompletableFuture<@Nullable Object> remote = sender.get();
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
