package org.ciranda.internal.experiments.allocation;

import static com.google.common.math.DoubleMath.log2;
import static org.ciranda.internal.experiments.allocation.PolicyComparison.DEFAULT_POLICY;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.ciranda.internal.experiments.allocation.AllocationScenario.AllocationResult;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.experiments.Chart;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;

/**
 * Measures the efficiency and the idle traffic of grids of up to 10,000 nodes. These runs are large, so each uses one
 * seed.
 */
final class LargeGridMeasurements {

    private static final int TASKS_PER_NODE = 30;

    private LargeGridMeasurements() {}

    static void efficiency(Setup setup, Findings findings) {
        Table table = findings.table("scale", DEFAULT_POLICY + " on equal nodes, with 100 tasks of 10 s for each")
                .column("nodes")
                .column("tasks")
                .column("makespan s", 1)
                .column("efficiency %", 1)
                .column("stolen")
                .column("wasted %", 1)
                .column("messages a task", 1);
        List<Integer> sizes = setup.full() ? List.of(10, 100, 1_000, 10_000) : List.of(10, 30, 100);
        List<AllocationResult> runs = setup.each(
                "scale", sizes, size -> AllocationScenario.equalMachines(size).run(DEFAULT_POLICY, setup.seed()));
        for (int i = 0; i < sizes.size(); i++) {
            AllocationResult run = runs.get(i);
            int tasks = AllocationScenario.equalMachines(sizes.get(i)).tasks();
            table.row(
                    sizes.get(i),
                    tasks,
                    run.makespan(),
                    100 / run.overBound(),
                    run.stolen(),
                    run.wastedPercent(),
                    (double) run.messages() / tasks);
        }
        double least =
                runs.stream().mapToDouble(run -> 100 / run.overBound()).min().orElseThrow();
        findings.check(
                least >= 90,
                "up to %,d nodes, efficiency is 90%% or better: %.1f%%",
                sizes.get(sizes.size() - 1),
                least);
    }

    static void manyJobs(Setup setup, Findings findings) {
        Table table = findings.table("many-jobs", "Uneven jobs at once, one for each 100 nodes")
                .column("nodes")
                .column("jobs")
                .column("tasks")
                .column("makespan s", 1)
                .column("efficiency %", 1)
                .column("messages a task", 1)
                .column("busiest keeper's messages a second", 0)
                .column("its loop busy %", 1);
        List<ManyJobsScenario> scenarios = (setup.full() ? Stream.of(300, 1_000, 10_000) : Stream.of(300))
                .map(nodes -> new ManyJobsScenario(nodes, nodes / 100, TASKS_PER_NODE))
                .toList();
        List<ManyJobsScenario.Result> runs = setup.each("many jobs", scenarios, scenario -> scenario.run(setup.seed()));
        for (int i = 0; i < runs.size(); i++) {
            ManyJobsScenario.Result run = runs.get(i);
            table.row(
                    scenarios.get(i).nodes(),
                    scenarios.get(i).jobs(),
                    run.tasks(),
                    run.makespan(),
                    100 * run.efficiency(),
                    run.messagesPerTask(),
                    run.keeperMessages(),
                    100 * run.keeperBusy());
        }
        double least =
                runs.stream().mapToDouble(run -> 100 * run.efficiency()).min().orElseThrow();
        findings.check(least >= 90, "with many jobs at once, efficiency is 90%% or better: %.1f%%", least);
    }

    static void upkeep(Setup setup, Findings findings) {
        String title = "Upkeep on an idle ring";
        Table table = findings.table("upkeep", title)
                .column("nodes")
                .column("messages a node a minute", 1)
                .column("over log2 N", 2);
        Chart chart = findings.chart("upkeep", title, "nodes", "messages a node a minute")
                .logX();
        // The sizes start where a ring has outgrown its successor lists and has fingers to maintain.
        List<Integer> sizes = setup.full() ? List.of(100, 300, 1_000, 3_000, 10_000) : List.of(100, 300, 1_000, 3_000);
        List<Double> rates = setup.each("upkeep", sizes, size -> messagesAMinute(setup.seed(), size));
        double first = rates.get(0) / log2(sizes.get(0));
        double most = 0;
        for (int i = 0; i < sizes.size(); i++) {
            double log = log2(sizes.get(i));
            table.row(sizes.get(i), rates.get(i), rates.get(i) / log);
            chart.point("Ciranda", sizes.get(i), rates.get(i)).reference("growth as log N", sizes.get(i), first * log);
            most = i == 0 ? 0 : Math.max(most, rates.get(i) / log);
        }
        findings.check(
                most <= first,
                "upkeep for each node grows no faster than log N: at most %.2f times log2 N, from %.2f",
                most,
                first);
        double growth = rates.get(rates.size() - 1) / rates.get(0);
        findings.check(
                growth <= 2,
                "an idle node among %,d has at most twice the messages of one among %,d: %.2f times",
                sizes.get(sizes.size() - 1),
                sizes.get(0),
                growth);
    }

    private static double messagesAMinute(long seed, int size) {
        SimGrid grid = new SimGrid(seed).settled(size);
        grid.run(Duration.ofSeconds(15));
        long before = grid.network().messages();
        grid.run(Duration.ofMinutes(1));
        return (double) (grid.network().messages() - before) / size;
    }
}
