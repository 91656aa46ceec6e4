package org.ciranda.internal.experiments.data;

import static java.util.Objects.requireNonNull;
import static org.ciranda.internal.experiments.ExperimentMath.mean;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;

/** How the time to give every node one large value grows with the number of nodes. */
public final class BroadcastExperiment implements Experiment {
    private static final long BYTES = 1L << 30;
    private static final int SLOWDOWN_TOLERATED = 3;

    @Override
    public String name() {
        return "broadcast";
    }

    @Override
    public String description() {
        return "How long a shared value of 1 GB takes to reach every node";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        List<Integer> sizes = setup.full() ? List.of(1, 10, 100) : List.of(1, 10);
        Map<Integer, List<Duration>> times =
                setup.each("broadcast", sizes, 1, (nodes, seed) -> BroadcastScenario.timeToReach(nodes, BYTES, seed));
        double alone = seconds(requireNonNull(times.get(1)));
        Table table = findings.table("broadcast", "1 GB from a client to every node")
                .column("nodes")
                .column("seconds", 1)
                .column("÷ one node", 2);
        times.forEach((nodes, runs) -> {
            double ratio = seconds(runs) / alone;
            table.row(nodes, seconds(runs), ratio);
            if (nodes > 1) {
                findings.check(
                        ratio <= SLOWDOWN_TOLERATED,
                        "%s nodes take at most %s times as long as one: %.2f",
                        nodes,
                        SLOWDOWN_TOLERATED,
                        ratio);
            }
        });
    }

    private static double seconds(List<Duration> runs) {
        return mean(runs, time -> time.toMillis() / 1e3);
    }
}
