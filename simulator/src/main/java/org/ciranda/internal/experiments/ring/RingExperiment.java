package org.ciranda.internal.experiments.ring;

import static com.google.common.math.DoubleMath.log2;
import static org.ciranda.internal.experiments.ExperimentMath.mean;

import java.time.Duration;
import java.util.List;
import org.ciranda.internal.chord.ChordProvider;
import org.ciranda.internal.experiments.ring.LookupSimulation.LookupStats;
import org.ciranda.sim.experiments.Chart;
import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;

/** Chord beside the figures of Stoica and others (2003): path length, failures without repair, and churn. */
public final class RingExperiment implements Experiment {
    private record PublishedFigure(double condition, double figure) {}

    /** The share of nodes that failed, and mean hops. */
    private static final List<PublishedFigure> FAILURES = List.of(
            new PublishedFigure(0, 3.84),
            new PublishedFigure(0.1, 4.03),
            new PublishedFigure(0.2, 4.22),
            new PublishedFigure(0.3, 4.44),
            new PublishedFigure(0.4, 4.69),
            new PublishedFigure(0.5, 5.09));

    /** Joins and leaves a second, and wrong lookups. */
    private static final List<PublishedFigure> CHURN = List.of(
            new PublishedFigure(0.05, 0),
            new PublishedFigure(0.1, 0),
            new PublishedFigure(0.2, 5),
            new PublishedFigure(0.3, 8),
            new PublishedFigure(0.4, 15));

    private static final int NODES = 1_000;
    private static final int LOOKUPS = 10_000;
    private static final int WRONG_TOLERATED = 3;

    @Override
    public String name() {
        return "ring";
    }

    @Override
    public String description() {
        return "Chord's path length, and its lookups after failures and under churn, beside the published figures";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        pathLength(setup, findings);
        failures(setup, findings);
        churn(setup, findings);
    }

    private static void pathLength(Setup setup, Findings findings) {
        Table table = findings.table("path-length", "Path length on a settled ring")
                .column("nodes")
                .column("hops", 2)
                .column("formula", 2);
        Chart chart = findings.chart("path-length", "Path length on a settled ring", "nodes", "mean hops")
                .logX();
        List<Integer> sizes = List.of(10, 30, 100, 300, 1_000, 3_000, 10_000);
        var runs = setup.each(
                "path length", sizes, 1, (size, seed) -> LookupSimulation.afterFailures(seed, size, 0, LOOKUPS));
        runs.forEach((size, stats) -> {
            table.row(size, mean(stats, LookupStats::hops), formula(size));
            chart.point("Ciranda", size, mean(stats, LookupStats::hops))
                    .reference("½·log₂(N / 20) + 1", size, formula(size));
        });
        double worst = runs.entrySet().stream()
                .filter(size -> size.getKey() >= 100)
                .mapToDouble(size -> mean(size.getValue(), LookupStats::hops) / formula(size.getKey()))
                .max()
                .orElseThrow();
        findings.check(worst <= 1.1, "from 100 nodes up, paths are at most 1.1 times the formula's: %.2f", worst);
    }

    private static void failures(Setup setup, Findings findings) {
        String title = "1,000 nodes, some failed at once, no repair";
        Table table = findings.table("failures", title)
                .column("failed %")
                .column("hops", 2)
                .column("published hops", 2)
                .column("wrong in 10000", 1);
        Chart chart = findings.chart("failures", title, "nodes failed, %", "mean hops");
        var runs = setup.each(
                "failures",
                FAILURES,
                1,
                (row, seed) -> LookupSimulation.afterFailures(seed, NODES, row.condition, LOOKUPS));
        runs.forEach((row, stats) -> {
            double percent = 100 * row.condition;
            table.row(percent, mean(stats, LookupStats::hops), row.figure, mean(stats, LookupStats::wrong));
            chart.point("Ciranda", percent, mean(stats, LookupStats::hops)).reference("published", percent, row.figure);
        });
        List<LookupStats> all = runs.values().stream().flatMap(List::stream).toList();
        int wrong = all.stream().mapToInt(LookupStats::wrong).sum();
        long repaired = all.stream().mapToLong(LookupStats::repaired).sum();
        findings.check(wrong == 0, "with up to half of the nodes failed, no lookup is wrong: %s", wrong);
        findings.check(repaired == 0, "meanwhile no node has repaired what it knows: %s", repaired);
    }

    private static void churn(Setup setup, Findings findings) {
        String title = "1,000 nodes under churn, stabilizing every 15 to 45 s";
        Table table = findings.table("churn", title)
                .column("joins and leaves a second", 2)
                .column("hops", 2)
                .column("wrong in 10000", 1)
                .column("published wrong");
        Chart chart = findings.chart("churn", title, "joins and leaves a second", "wrong lookups in 10,000");
        Duration period = Duration.ofSeconds(setup.full() ? 10_000 : 500);
        setup.each(
                        "churn",
                        CHURN,
                        1,
                        (row, seed) -> LookupSimulation.underChurn(seed, NODES, row.condition, LOOKUPS, period))
                .forEach((row, stats) -> {
                    double wrong = mean(stats, LookupStats::wrong);
                    table.row(row.condition, mean(stats, LookupStats::hops), wrong, row.figure);
                    chart.point("Ciranda", row.condition, wrong).reference("published", row.condition, row.figure);
                    findings.check(
                            wrong <= row.figure + WRONG_TOLERATED,
                            "at a churn of %s, at most %.0f + %s lookups are wrong: %.1f",
                            row.condition,
                            row.figure,
                            WRONG_TOLERATED,
                            wrong);
                });
    }

    /** A ring that fits in the successor list takes one hop. */
    private static double formula(int nodes) {
        return 1 + Math.max(0, log2((double) nodes / new ChordProvider().successors()) / 2);
    }
}
