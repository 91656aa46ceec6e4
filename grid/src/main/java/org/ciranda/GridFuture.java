package org.ciranda;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that lends out the slot of a task that waits for it, and whose cancellation reaches the grid. */
sealed class GridFuture<T extends @Nullable Object> extends CompletableFuture<T> permits RemoteTask {
    private volatile Runnable onCancel = () -> {};

    void onCancel(Runnable action) {
        onCancel = action;
    }

    @Override
    public boolean cancel(boolean interrupt) {
        boolean cancelled = super.cancel(interrupt);
        if (cancelled) {
            onCancel.run();
        }
        return cancelled;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new GridFuture<>();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        try (SlotRelease unused = isDone() ? null : new SlotRelease()) {
            return super.get();
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        try (SlotRelease unused = isDone() ? null : new SlotRelease()) {
            return super.get(timeout, unit);
        }
    }

    @Override
    public T join() {
        try (SlotRelease unused = isDone() ? null : new SlotRelease()) {
            return super.join();
        }
    }
}
