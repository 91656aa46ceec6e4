package org.ciranda.internal.jobstore;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.blob.BlobService;
import org.ciranda.internal.blob.FetchPlan;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.JobId;

/**
 * Fetches the blobs that this node should keep and lacks. A keeper waits only for some holders to have a blob. The others get it
 * here, a few seconds later, by when most inputs have been freed again. So do a new holder, and one whose copy was damaged.
 */
final class BlobRepair {
    private static final Duration FIRST_DELAY = Duration.ofSeconds(5);
    private static final Duration MAX_DELAY = Duration.ofMinutes(10);

    /** Spare copies must leave this share of the disk budget for work. */
    private static final double RESERVE = 0.25;

    private record Missing(JobId job, Blob blob) {}

    private final Loop loop;
    private final BlobService blobs;
    private final BiPredicate<JobId, Blob> isKept;
    private final Function<JobId, List<Peer>> holders;
    private final ResettableTimer timer;

    /** With the index of the entry that first named each, and so in that order. */
    private final Table<JobId, Blob, Long> missing = HashBasedTable.create();

    private Duration delay = FIRST_DELAY;
    private boolean running;
    private boolean untried;

    BlobRepair(Loop loop, BlobService blobs, BiPredicate<JobId, Blob> isKept, Function<JobId, List<Peer>> holders) {
        this.loop = loop;
        this.blobs = blobs;
        this.isKept = isKept;
        this.holders = holders;
        this.timer = new ResettableTimer(loop, this::start);
    }

    void add(JobId job, long index, List<Blob> kept) {
        for (Blob blob : kept) {
            if (!blobs.has(blob) && !missing.contains(job, blob)) {
                missing.put(job, blob, index);
                untried = true;
                delay = FIRST_DELAY;
                timer.within(delay);
            }
        }
    }

    long firstLacking(JobId job) {
        return missing.row(job).entrySet().stream()
                .filter(blob -> !blobs.has(blob.getKey()) && isKept.test(job, blob.getKey()))
                .mapToLong(Map.Entry::getValue)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    void startIfUntried() {
        if (untried) {
            start();
        }
    }

    void close() {
        timer.close();
    }

    private void start() {
        if (!running) {
            running = true;
            untried = false;
            List<Missing> round = new ArrayList<>();
            missing.rowMap().forEach((job, its) -> its.keySet().forEach(blob -> round.add(new Missing(job, blob))));
            next(round.iterator());
        }
    }

    private void next(Iterator<Missing> round) {
        while (round.hasNext()) {
            Missing each = round.next();
            if (!isKept.test(each.job, each.blob)) {
                missing.remove(each.job, each.blob);
            } else if (blobs.has(each.blob)
                    || blobs.objection(each.blob.size(), RESERVE).isEmpty()) {
                fetch(each, () -> loop.execute(() -> next(round)));
                return;
            }
        }
        running = false;
        if (!missing.isEmpty()) {
            timer.within(delay);
            delay = Comparators.min(delay.multipliedBy(2), MAX_DELAY);
        }
    }

    private void fetch(Missing each, Runnable then) {
        List<Blob> blob = List.of(each.blob);
        Runnable synced = () -> {
            missing.remove(each.job, each.blob);
            then.run();
        };
        blobs.fetch(
                blob,
                holders.apply(each.job),
                FetchPlan.AT_HAND,
                () -> blobs.sync(blob, synced, failure -> then.run()),
                failure -> then.run());
    }
}
