package org.ciranda.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.ciranda.benchmarks.member.SystemUnderTest;

/** Passes over shared parts, and three stages beside the same work in one, from a client of four nodes. */
final class DataBenchmark implements Benchmark {
    private final BenchmarkLength length;
    private final MarkdownReport report =
            new MarkdownReport("Data on 4 nodes, from a client", "measurement", "Ciranda");

    DataBenchmark(BenchmarkLength length) {
        this.length = length;
    }

    @Override
    public ClusterLayout layout() {
        return ClusterLayout.FOUR_SINGLE_AND_SUBMITTER;
    }

    @Override
    public List<SystemUnderTest> systems() {
        return List.of(SystemUnderTest.CIRANDA_DURABLE);
    }

    @Override
    public void measure(BenchmarkCluster cluster) throws IOException, InterruptedException {
        List<double[]> passes = rounds(cluster, "passes", length.shortWarmUp());
        Measurements moved = of(passes, round -> 100 * round[2]);
        report.row("32 parts of 4 MB: sharing and the first pass, seconds", of(passes, round -> round[0]));
        report.row("later passes a second", of(passes, round -> round[1]));
        report.row("% of the data that a later pass moves", moved);
        report.under("% of the data that a later pass moves", moved.median(), 1);

        measureStages(cluster, "with a sort", true);
        measureStages(cluster, "with a bare copy", false);
    }

    private void measureStages(BenchmarkCluster cluster, String work, boolean sorts)
            throws IOException, InterruptedException {
        List<double[]> stages = rounds(cluster, "stages", sorts);
        Measurements ratio = of(stages, round -> round[0] / round[1]);
        report.row("16 parts of 4 MB in three stages " + work + ", seconds", of(stages, round -> round[0]));
        report.row("the same in one stage, seconds", of(stages, round -> round[1]));
        report.row("three stages ÷ one", ratio);
        report.atMost("three stages ÷ one, " + work, ratio.median(), 1.5);
    }

    @Override
    public MarkdownReport report() {
        return report;
    }

    /** The answers after those of the warm-up. */
    private List<double[]> rounds(BenchmarkCluster cluster, Object... command)
            throws IOException, InterruptedException {
        ChildProcess client = cluster.submitter();
        for (long start = System.nanoTime(); System.nanoTime() - start < length.warmUp() * 1e9; ) {
            client.ask(command);
        }
        List<double[]> answers = new ArrayList<>();
        while (answers.size() < length.rounds()) {
            answers.add(client.ask(command));
        }
        return answers;
    }

    private static Measurements of(List<double[]> rounds, ToDoubleFunction<double[]> figure) {
        return Measurements.of(rounds.stream().mapToDouble(figure).toArray());
    }
}
