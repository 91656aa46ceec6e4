package org.ciranda.internal.executor;

import java.util.ArrayList;
import java.util.List;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Loop;
import org.ciranda.internal.blob.BlobPins;
import org.ciranda.internal.data.KeeperCalls;
import org.ciranda.internal.protocol.DataMessages.SpawnTasks;
import org.ciranda.internal.protocol.DataMessages.SpawnedTask;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.Limits;

/** Carries the tasks that one job's attempts spawn on this node to the keeper. What gathers while one batch is on its way is the next. */
final class SpawnQueue {
    private record Waiter(long count, Runnable action) {}

    private final KeeperCalls keeper;
    private final BlobPins pins;
    private final CoalescedTask send;
    private final List<SpawnedTask> unconfirmed = new ArrayList<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private long confirmed;
    private long weight;
    private boolean sending;

    SpawnQueue(Loop loop, KeeperCalls keeper, BlobPins pins) {
        this.keeper = keeper;
        this.pins = pins;
        this.send = new CoalescedTask(loop, this::send);
    }

    /** @param roomForMore runs at once, unless much is unconfirmed */
    void add(List<SpawnedTask> tasks, Runnable roomForMore) {
        for (SpawnedTask task : tasks) {
            unconfirmed.add(task);
            weight += Limits.weigh(task.input());
            pins.pin(Envelope.blobsOf(task.input()));
        }
        send.request();
        if (weight < Limits.BATCH_BYTES) {
            roomForMore.run();
        } else {
            whenConfirmed(roomForMore);
        }
    }

    boolean isEmpty() {
        return unconfirmed.isEmpty();
    }

    /** Runs an action, perhaps at once, when the log has all the tasks that were spawned so far. */
    void whenConfirmed(Runnable action) {
        if (unconfirmed.isEmpty()) {
            action.run();
        } else {
            waiters.add(new Waiter(confirmed + unconfirmed.size(), action));
        }
    }

    private void send() {
        if (!sending && !unconfirmed.isEmpty()) {
            sending = true;
            List<SpawnedTask> batch = List.copyOf(Limits.batches(unconfirmed, task -> Limits.weigh(task.input()))
                    .get(0));
            keeper.call(new SpawnTasks(keeper.job(), batch), done -> confirmed(batch));
        }
    }

    private void confirmed(List<SpawnedTask> batch) {
        sending = false;
        confirmed += batch.size();
        unconfirmed.subList(0, batch.size()).clear();
        for (SpawnedTask task : batch) {
            weight -= Limits.weigh(task.input());
            pins.unpin(Envelope.blobsOf(task.input()));
        }
        List<Waiter> due =
                waiters.stream().filter(waiter -> waiter.count <= confirmed).toList();
        waiters.subList(0, due.size()).clear();
        due.forEach(waiter -> waiter.action.run());
        send();
    }
}
