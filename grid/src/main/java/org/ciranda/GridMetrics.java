package org.ciranda;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.ciranda.internal.executor.NodeLoad;
import org.ciranda.internal.protocol.EndReason;

/**
 * A grid's meters: {@code new GridMetrics(grid).bindTo(registry)}. The program brings Micrometer, which nothing else in
 * the library needs. Meters are read only when the registry asks, and a node's are NaN once the grid is closed.
 */
public final class GridMetrics implements MeterBinder {
    private final Grid grid;

    public GridMetrics(Grid grid) {
        this.grid = grid;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("ciranda.jobs.open", grid, Grid::openJobs)
                .description("Jobs that this program has submitted or attached to, and that have not ended")
                .register(registry);
        if (grid.self().isEmpty()) {
            return;
        }
        gauge(registry, "ciranda.slots", "Tasks that the node can run at once", NodeLoad::slots);
        gauge(registry, "ciranda.attempts.running", "Attempts that have a slot", NodeLoad::running);
        gauge(registry, "ciranda.attempts.queued", "Attempts that wait for a slot", NodeLoad::queued);
        gauge(registry, "ciranda.jobs.kept", "Jobs whose keeper the node is", NodeLoad::jobsKept);
        gauge(registry, "ciranda.peers", "Nodes that are one hop away", NodeLoad::peers);
        for (EndReason endReason : EndReason.values()) {
            FunctionCounter.builder(
                            "ciranda.attempts.ended",
                            grid,
                            reading(workload -> workload.ended().getOrDefault(endReason, 0L)))
                    .description("Attempts that have ended on the node")
                    .tag("ending", endReason.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
    }

    private void gauge(MeterRegistry registry, String name, String description, ToDoubleFunction<NodeLoad> value) {
        Gauge.builder(name, grid, reading(value))
                .description(description)
                .strongReference(true)
                .register(registry);
    }

    private static ToDoubleFunction<Grid> reading(ToDoubleFunction<NodeLoad> value) {
        return grid -> {
            try {
                return value.applyAsDouble(grid.workload());
            } catch (IllegalStateException | GridException closed) {
                return Double.NaN;
            }
        };
    }
}
