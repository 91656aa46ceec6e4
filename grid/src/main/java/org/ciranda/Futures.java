package org.ciranda;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.event.JobState;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.LogEntry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job that takes its inputs one at a time, and gives a future for each. */
final class Futures extends Line {
    private static final Logger LOG = LoggerFactory.getLogger(Futures.class);

    /** Pages whose futures are being completed at once. Several, so that a callback that blocks holds up few others. */
    private static final int PAGES = 8;

    private static final Duration IDLE = Duration.ofSeconds(2);

    private final Map<Long, GridFuture<@Nullable Object>> pending = new ConcurrentHashMap<>();
    private final AtomicInteger pages = new AtomicInteger();
    private final ResettableTimer idle;
    private final Consumer<Futures> onIdle;

    private boolean active;
    private boolean warned;

    /** @param onIdle hears on the loop, now and then, that nothing has happened for a while */
    Futures(Jobs jobs, JobId id, boolean durable, ValueCodec codec, Consumer<Futures> onIdle) {
        super(jobs, id, durable, codec);
        this.onIdle = onIdle;
        this.idle = new ResettableTimer(jobs.loop(), this::checkIdle);
    }

    /** Null if the job takes no more. An input of {@link Bytes} has been encoded already. */
    @SuppressWarnings("unchecked") // It is what the job's function returns.
    <R extends @Nullable Object> @Nullable CompletableFuture<R> submit(@Nullable Object input) {
        GridFuture<@Nullable Object> future = new GridFuture<>();
        try {
            Bytes encoded = input instanceof Bytes bytes ? bytes : codec.encode(input, Limits.VALUE_BYTES);
            long index = feeder.add(encoded, null, true, task -> pending.put(task, future));
            future.onCancel(() -> feeder.cancel(index));
            return index < 0 ? null : (CompletableFuture<R>) future;
        } catch (IOException e) {
            return CompletableFuture.failedFuture(new GridException("The task cannot be sent: " + e.getMessage(), e));
        }
    }

    @Override
    void read(List<LogEntry> entries) {
        active = true;
        idle.within(IDLE);
        LogEntry last = Iterables.getLast(entries);
        if (last instanceof LogEntry.JobEnded || entries.stream().anyMatch(LogEntry::isOutput)) {
            if (pages.incrementAndGet() < PAGES) {
                readOn();
            }
            // Taken here, in order, so that the job's end cannot fail a future whose outcome has come.
            Iterator<Runnable> completions = take(entries).iterator();
            jobs.threads().execute(() -> drain(completions));
        } else {
            readOn();
        }
        if (last instanceof LogEntry.JobEnded ended) {
            idle.close();
            collected();
            end(ended.status().state(), ended.status().note());
        }
    }

    /** Whoever holds a future has no job to ask. */
    @Override
    public void waiting(String reason) {
        if (!reason.isEmpty() && !pending.isEmpty() && !warned) {
            warned = true;
            LOG.warn("Job {} waits: {}", id, reason);
        }
    }

    @Override
    void ended(JobState state, String cause) {
        RuntimeException exception = exception(state, cause);
        jobs.threads().execute(() -> pending.values().forEach(future -> future.completeExceptionally(exception)));
    }

    @Override
    boolean outlivesGrid() {
        return false;
    }

    /** With nothing outstanding the job has finished, and should not go down in history as cancelled. */
    @Override
    CompletableFuture<Void> closing() {
        if (!pending.isEmpty()) {
            return super.closing();
        }
        feeder.complete();
        return whenOver();
    }

    /** A callback may wait for a later future of its own page, which another thread then goes on with. */
    private void drain(Iterator<Runnable> completions) {
        AtomicBoolean relieved = new AtomicBoolean();
        SlotRelease.RELIEF.set(() -> {
            if (!relieved.getAndSet(true)) {
                jobs.threads().execute(() -> drain(completions));
            }
        });
        try {
            while (!relieved.get() && completions.hasNext()) {
                completions.next().run();
            }
        } finally {
            SlotRelease.RELIEF.remove();
        }
        if (!relieved.get() && pages.getAndDecrement() >= PAGES) {
            readOn();
        }
    }

    private List<Runnable> take(List<LogEntry> entries) {
        List<Runnable> completions = new ArrayList<>();
        for (LogEntry entry : entries) {
            delivery(entry).ifPresent(delivery -> {
                for (int i = 0; i < delivery.verdicts().size(); i++) {
                    int place = i;
                    GridFuture<@Nullable Object> future =
                            pending.remove(delivery.verdicts().get(i).task());
                    if (future != null) {
                        completions.add(() -> complete(future, decode(delivery, place)));
                    }
                }
            });
        }
        return completions;
    }

    /** As with a thread pool, a future fails with what its task threw. */
    private static void complete(GridFuture<@Nullable Object> future, Outcome<@Nullable Object> outcome) {
        outcome.failure()
                .ifPresentOrElse(
                        failed -> future.completeExceptionally(thrown(failed)),
                        () -> future.complete(outcome.result()));
    }

    /** A future would take the one for its own cancellation, and unwrap the other. */
    private static Throwable thrown(TaskFailedException failed) {
        Throwable cause = failed.getCause() == null ? failed : failed.getCause();
        return cause instanceof CancellationException || cause instanceof CompletionException
                ? new CompletionException(cause)
                : cause;
    }

    private void checkIdle() {
        if (!active && pending.isEmpty()) {
            onIdle.accept(this);
        } else if (!isOver()) {
            active = false;
            idle.after(IDLE);
        }
    }
}
