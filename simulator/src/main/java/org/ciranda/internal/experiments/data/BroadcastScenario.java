package org.ciranda.internal.experiments.data;

import static com.google.common.base.Preconditions.checkState;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.sim.SimClient;
import org.ciranda.sim.SimGraph;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimTask;

/** A client shares one large value, and every node runs a task that reads it. */
public final class BroadcastScenario {
    private BroadcastScenario() {}

    /** From the client's call until the last node has the value. */
    public static Duration timeToReach(int nodes, long bytes, long seed) {
        SimGrid grid = new SimGrid(seed).settled(nodes);
        SimClient client = grid.client("laptop");
        SimGraph shared = grid.job(List.of()).graph(client);
        Duration began = grid.simulation().elapsed();
        RefId value = shared.share(1, bytes);
        // The tasks are long, so that every node gets one, and their own time is left out.
        List<SimTask> tasks = SimTask.bag(nodes, Duration.ofHours(1)).stream()
                .map(task -> task.needing(List.of(value)))
                .toList();
        List<SimJob> job = new ArrayList<>();
        shared.then(() -> job.add(grid.job(tasks).submit(client)));
        checkState(
                grid.simulation()
                        .runUntil(() -> !job.isEmpty() && job.get(0).starts() >= nodes, Duration.ofMinutes(50)),
                "The value does not reach every node");
        return grid.simulation().elapsed().minus(began);
    }
}
