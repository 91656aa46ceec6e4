package org.ciranda;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Behaves as a fixed thread pool with a thread for each slot of the grid, and an unbounded queue. Thread-safe.
 *
 * <p>A task is serialized as it is submitted, and one that cannot be is refused with a
 * {@link RejectedExecutionException}. Java makes a lambda serializable only where a {@link Task} or an {@link Action} is
 * expected, so keep this type rather than {@code ExecutorService}, or else cast the lambda.
 *
 * <p>A task counts as started once it has left the queue for the grid. One that is cancelled with an interrupt counts as
 * ended at once, though its node takes a moment to stop it. Shutting down leaves the {@link Grid} open.
 */
public final class GridExecutor extends AbstractExecutorService implements AutoCloseable {
    /** A completion service makes a task here, and at once has it executed inside a wrapper that hides it. */
    private static final ThreadLocal<@Nullable RemoteTask<?>> JUST_MADE = new ThreadLocal<>();

    private final TaskEncoder encoder;
    private final ExecutorQueue queue;

    GridExecutor(JobLauncher launcher, JobBuilder settings) {
        this.encoder = new TaskEncoder(launcher, settings);
        this.queue = new ExecutorQueue(launcher);
    }

    public <T extends @Nullable Object> CompletableFuture<T> submit(Task<T> task) {
        return submit((Callable<T>) task);
    }

    public CompletableFuture<?> submit(Action task) {
        return submit((Runnable) task);
    }

    public <T extends @Nullable Object> CompletableFuture<T> submit(Action task, T result) {
        return submit((Runnable) task, result);
    }

    public void execute(Action task) {
        execute((Runnable) task);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
        return queue.add(encoder.calling(task));
    }

    @Override
    @SuppressWarnings("NullAway") // The result is of a type that may be null.
    public CompletableFuture<?> submit(Runnable task) {
        return submit(task, null);
    }

    /** The result stays here, and need not be serializable. */
    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submit(Runnable task, T result) {
        return queue.add(encoder.running(task, result));
    }

    /** What the task throws goes to the handler of uncaught exceptions. */
    @Override
    public void execute(Runnable task) {
        RemoteTask<?> made = JUST_MADE.get();
        JUST_MADE.remove();
        if (task instanceof RemoteTask<?> own) {
            var unused = queue.add(own);
        } else if (made != null && task.getClass().getEnclosingClass() == ExecutorCompletionService.class) {
            // Run once its task is done, the wrapper only tells the service.
            var unused = queue.add(made).whenComplete((result, failure) -> task.run());
        } else {
            var unused = queue.add(encoder.executing(task));
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try (SlotRelease unused = new SlotRelease()) {
            return super.invokeAny(tasks);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        try (SlotRelease unused = new SlotRelease()) {
            return super.invokeAny(tasks, timeout, unit);
        }
    }

    @Override
    public void shutdown() {
        queue.shutdown();
    }

    /** Cancels the tasks that have started, and returns the rest. Running one of those runs it in this program. */
    @Override
    public List<Runnable> shutdownNow() {
        return queue.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return queue.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return queue.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        try (SlotRelease unused = new SlotRelease()) {
            return queue.awaitTermination(timeout, requireNonNull(unit));
        }
    }

    /** Shuts down and waits, as every executor does from Java 19 on. An interrupt has it {@link #shutdownNow}. */
    @Override
    public void close() {
        shutdown();
        try {
            boolean unused = awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            shutdownNow();
            Thread.currentThread().interrupt();
        }
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return made(encoder.calling(task));
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return made(encoder.running(task, result));
    }

    private <T extends @Nullable Object> RemoteTask<T> made(RemoteTask<T> remoteTask) {
        JUST_MADE.set(remoteTask);
        return remoteTask;
    }
}
