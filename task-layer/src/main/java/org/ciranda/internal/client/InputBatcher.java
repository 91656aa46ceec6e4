package org.ciranda.internal.client;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.internal.protocol.ClientMessages.AddInputs;
import org.ciranda.internal.protocol.ClientMessages.CancelTask;
import org.ciranda.internal.protocol.Limits;
import org.jspecify.annotations.Nullable;

/** Carries a job's inputs from users' threads to its keeper. What gathers while one batch is on its way is the next batch. Thread-safe. */
public final class InputBatcher {
    private final KeeperConnection keeper;
    private final CoalescedTask flush;
    private final ConditionWaiters waiters = new ConditionWaiters();
    private final List<Long> cancelled = new ArrayList<>();
    private List<Bytes> inputs = new ArrayList<>();
    private List<Double> costs = new ArrayList<>();
    private volatile boolean full;
    private long bytes;
    private long added;
    private long confirmed;
    private boolean sending;
    private boolean complete;
    private boolean lastSent;
    private boolean stopped;

    InputBatcher(KeeperConnection keeper) {
        this.keeper = keeper;
        this.flush = new CoalescedTask(keeper.loop(), this::flush);
    }

    /** Whether a whole batch is waiting. Then whoever can should wait for {@link #whenNotFull} before adding more. */
    public boolean isFull() {
        return full;
    }

    public synchronized CompletableFuture<Void> whenNotFull() {
        flush.request();
        return waiters.when(() -> !full);
    }

    /**
     * Returns the task's index, or -1 if the job takes no more.
     *
     * @param cost null if the job has no estimates
     * @param now whether to send it at once, rather than when the batch is full
     * @param indexed is given the index before any outcome can come
     */
    public synchronized long add(Bytes input, @Nullable Double cost, boolean now, LongConsumer indexed) {
        if (stopped || complete || added == Limits.TASKS) {
            return -1;
        }
        indexed.accept(added);
        inputs.add(input);
        if (cost != null) {
            costs.add(cost);
        }
        bytes += Limits.weigh(input);
        if (bytes >= Limits.BATCH_BYTES) {
            full = true;
        }
        if (now && !sending) {
            flush.request();
        }
        return added++;
    }

    public synchronized long count() {
        return added;
    }

    /** There are no more inputs. */
    public synchronized void complete() {
        complete = true;
        flush.request();
    }

    /** Cancels one task, as soon as the keeper has it. */
    public synchronized void cancel(long task) {
        cancelled.add(task);
        flush.request();
    }

    /** Whether the keeper has confirmed the last input. */
    public synchronized boolean isUploaded() {
        return lastSent && !sending;
    }

    /** Completes also if the job takes no more. */
    public synchronized CompletableFuture<Void> whenUploaded() {
        return waiters.when(() -> stopped || isUploaded());
    }

    synchronized void stop() {
        stopped = true;
        full = false;
        waiters.recheck();
    }

    /** On the loop. */
    synchronized void flush() {
        if (stopped) {
            return;
        }
        cancelled.stream()
                .filter(task -> task < confirmed)
                .forEach(task -> keeper.call(new CancelTask(keeper.job(), task), done -> {}));
        cancelled.removeIf(task -> task < confirmed);
        if (!sending && !lastSent && (complete || !inputs.isEmpty())) {
            int count = inputs.isEmpty()
                    ? 0
                    : Limits.batches(inputs, Limits::weigh).get(0).size();
            int estimates = Math.min(count, costs.size());
            sending = true;
            lastSent = complete && count == inputs.size();
            keeper.call(
                    new AddInputs(
                            keeper.job(), confirmed, inputs.subList(0, count), costs.subList(0, estimates), lastSent),
                    done -> confirmed(count));
            inputs = new ArrayList<>(inputs.subList(count, inputs.size()));
            costs = new ArrayList<>(costs.subList(estimates, costs.size()));
            bytes = inputs.stream().mapToLong(Limits::weigh).sum();
            full = bytes >= Limits.BATCH_BYTES;
            waiters.recheck();
        }
    }

    private synchronized void confirmed(int count) {
        confirmed += count;
        sending = false;
        flush();
        waiters.recheck();
    }
}
