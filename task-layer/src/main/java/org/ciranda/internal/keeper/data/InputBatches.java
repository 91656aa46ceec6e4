package org.ciranda.internal.keeper.data;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.BlobOwner;
import org.ciranda.internal.protocol.ClientMessages.AddInputs;
import org.ciranda.internal.protocol.FetchFailure;
import org.ciranda.internal.protocol.JobId;

/** The batches of inputs that name blobs or refs. Each is retained until all its tasks have ended. */
final class InputBatches {
    private static final class Open {
        final BlobOwner.Inputs batch;
        int unfinished;

        Open(BlobOwner.Inputs batch, int unfinished) {
            this.batch = batch;
            this.unfinished = unfinished;
        }
    }

    private final Retention retention;
    private final NavigableMap<Long, Open> byFirst = new TreeMap<>();

    InputBatches(Retention retention, BitSet endedTasks) {
        this.retention = retention;
        for (BlobOwner owner : retention.owners()) {
            if (owner instanceof BlobOwner.Inputs batch) {
                int first = (int) batch.first();
                open(
                        batch,
                        batch.count()
                                - endedTasks.get(first, first + batch.count()).cardinality());
            }
        }
    }

    void retain(
            JobId job,
            AddInputs request,
            Peer submitter,
            BooleanSupplier isNext,
            Runnable admit,
            Consumer<FetchFailure> failed) {
        BlobOwner.Inputs batch =
                new BlobOwner.Inputs(request.first(), request.values().size());
        BlobOwner.Needs needs = BlobOwner.Needs.of(batch, request.values(), job);
        retention.retain(List.of(needs), List.of(submitter), failure -> {
            if (failure.isPresent() && isNext.getAsBoolean()) {
                failed.accept(failure.get());
                return;
            } else if (!needs.isEmpty() && !byFirst.containsKey(batch.first())) {
                // If it is not the next, an earlier copy of the request has brought these tasks, and they have ended.
                open(batch, isNext.getAsBoolean() ? batch.count() : 0);
            }
            admit.run();
        });
    }

    void ended(long task) {
        Map.Entry<Long, Open> before = byFirst.isEmpty() ? null : byFirst.floorEntry(task);
        if (before != null
                && task < before.getKey() + before.getValue().batch.count()
                && --before.getValue().unfinished == 0) {
            byFirst.remove(before.getKey());
            retention.release(before.getValue().batch);
        }
    }

    private void open(BlobOwner.Inputs batch, int unfinished) {
        if (unfinished == 0) {
            retention.release(batch);
        } else {
            byFirst.put(batch.first(), new Open(batch, unfinished));
        }
    }
}
