package org.ciranda.internal.executor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.blob.BlobPins;
import org.ciranda.internal.blob.BlobService;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.DataMessages.FreeValues;
import org.ciranda.internal.protocol.JobId;

/** The values of graphs that were computed on this node, and are nowhere else. They stay until their graph's keeper frees them. */
public final class MadeValues {
    private static final Duration TICK = Duration.ofMinutes(1);

    /** A keeper renews a graph's values every minute. Ticks are counted, so that a node that was asleep frees nothing on waking. */
    private static final int TIMEOUT_TICKS = 10;

    private static final class OfGraph {
        final BlobPins pins;
        final SetMultimap<Long, Blob> byTask = LinkedHashMultimap.create();
        int silentTicks;

        OfGraph(BlobPins pins) {
            this.pins = pins;
        }
    }

    private final BlobService blobs;
    private final ResettableTimer ticker;
    private final Map<JobId, OfGraph> graphs = new LinkedHashMap<>();

    public MadeValues(Messenger messenger, BlobService blobs) {
        this.blobs = blobs;
        this.ticker = new ResettableTimer(messenger.loop(), this::tick);
        messenger.on(FreeValues.class, (from, free) -> {
            if (messenger.isOfOwnSite(from)) {
                free(free);
            }
        });
    }

    void keep(JobId job, long task, List<Blob> made) {
        OfGraph graph = graphs.computeIfAbsent(job, unused -> new OfGraph(blobs.newPins(Duration.ZERO)));
        graph.pins.pin(
                made.stream().filter(blob -> graph.byTask.put(task, blob)).toList());
        graph.silentTicks = 0;
        ticker.within(TICK);
    }

    boolean hasAny(JobId job) {
        return graphs.containsKey(job);
    }

    public void close() {
        ticker.close();
    }

    private void free(FreeValues free) {
        OfGraph graph = graphs.get(free.job());
        if (graph != null) {
            graph.silentTicks = 0;
            for (long task : free.all() ? List.copyOf(graph.byTask.keySet()) : free.tasks()) {
                List<Blob> freed = List.copyOf(graph.byTask.removeAll(task));
                blobs.expire(freed);
                graph.pins.unpin(freed);
            }
            if (graph.byTask.isEmpty()) {
                graphs.remove(free.job());
            }
        }
    }

    private void tick() {
        for (JobId job : List.copyOf(graphs.keySet())) {
            if (++requireNonNull(graphs.get(job)).silentTicks > TIMEOUT_TICKS) {
                free(new FreeValues(job, List.of(), true));
            }
        }
        if (!graphs.isEmpty()) {
            ticker.after(TICK);
        }
    }
}
