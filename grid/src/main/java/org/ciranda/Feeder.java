package org.ciranda;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Loop;
import org.ciranda.internal.client.Submission;
import org.ciranda.internal.protocol.Limits;
import org.jspecify.annotations.Nullable;

/** Carries a job's inputs from users' threads to the loop. What gathers while one batch is on its way is the next. */
final class Feeder {
    private final CoalescedTask pass;
    private final Supplier<Submission> submission;
    private List<Bytes> inputs = new ArrayList<>();
    private List<Double> costs = new ArrayList<>();
    private final List<Long> cancelled = new ArrayList<>();
    private long weight;
    private long added;
    private long taken;
    private boolean sending;
    private boolean complete;
    private boolean lastSent;
    private boolean stopped;

    Feeder(Loop loop, Supplier<Submission> submission) {
        this.pass = new CoalescedTask(loop, this::send);
        this.submission = submission;
    }

    /**
     * Waits for room, and returns the task's index; -1 if the job takes no more.
     *
     * @param cost null if the job has no estimates
     * @param now whether to send it at once, rather than when the batch is full
     * @param indexed hears the index before any outcome can come
     */
    synchronized long add(Bytes input, @Nullable Double cost, boolean now, LongConsumer indexed) {
        // A callback must not wait for room: reading results is what makes it.
        if (weight >= Limits.BATCH_BYTES && SlotRelease.RELIEF.get() == null) {
            pass.request();
            SlotRelease.on(this, () -> stopped || weight < Limits.BATCH_BYTES);
        }
        if (stopped || complete || added == Limits.TASKS) {
            return -1;
        }
        indexed.accept(added);
        inputs.add(input);
        if (cost != null) {
            costs.add(cost);
        }
        weight += Limits.weigh(input);
        if (now && !sending) {
            pass.request();
        }
        return added++;
    }

    synchronized void complete() {
        complete = true;
        pass.request();
    }

    synchronized void cancel(long task) {
        cancelled.add(task);
        pass.request();
    }

    synchronized boolean isUploaded() {
        return lastSent && !sending;
    }

    synchronized void awaitUpload() {
        SlotRelease.on(this, () -> stopped || isUploaded());
    }

    synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    private synchronized void send() {
        if (stopped) {
            return;
        }
        cancelled.stream().filter(task -> task < taken).forEach(submission.get()::cancel);
        cancelled.removeIf(task -> task < taken);
        if (!sending && !lastSent && (complete || !inputs.isEmpty())) {
            int count = inputs.isEmpty()
                    ? 0
                    : Limits.batches(inputs, Limits::weigh).get(0).size();
            int estimates = Math.min(count, costs.size());
            long upTo = taken + count;
            sending = true;
            lastSent = complete && count == inputs.size();
            submission.get().feed(inputs.subList(0, count), costs.subList(0, estimates), lastSent, () -> taken(upTo));
            inputs = new ArrayList<>(inputs.subList(count, inputs.size()));
            costs = new ArrayList<>(costs.subList(estimates, costs.size()));
            weight = inputs.stream().mapToLong(Limits::weigh).sum();
            notifyAll();
        }
    }

    private synchronized void taken(long upTo) {
        taken = upTo;
        sending = false;
        notifyAll();
        send();
    }
}
