package org.ciranda.internal.experiments.allocation;

import static org.ciranda.internal.experiments.ExperimentMath.mean;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ciranda.JobBuilder;
import org.ciranda.internal.experiments.allocation.AllocationScenario.AllocationResult;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.experiments.Chart;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Policy;

/**
 * Runs every allocation policy on the class path on the same scenarios and seeds. Each row of type R names a scenario.
 */
final class PolicyComparison<R> {
    static final String DEFAULT_POLICY = JobBuilder.DEFAULT_ALLOCATION;

    private static final double TOLERANCE = 1.02;
    private static final int MAX_SEEDS = 640;

    private record PolicyCase<R>(R row, String policy) {}

    private final Setup setup;
    private final Function<R, AllocationScenario> scenarios;
    private final List<R> rows;
    private final List<String> policies = allPolicies();
    private final Map<PolicyCase<R>, List<AllocationResult>> runs;

    PolicyComparison(Setup setup, String step, int usualRuns, List<R> rows, Function<R, AllocationScenario> scenarios) {
        this.setup = setup;
        this.scenarios = scenarios;
        this.rows = rows;
        List<PolicyCase<R>> cases = rows.stream()
                .flatMap(row -> policies.stream().map(policy -> new PolicyCase<>(row, policy)))
                .toList();
        runs = setup.each(
                step,
                cases,
                usualRuns,
                (policyCase, seed) -> scenarios.apply(policyCase.row).run(policyCase.policy, seed));
    }

    /** Lists the default policy first, so that it has the same colour in every chart. */
    static List<String> allPolicies() {
        return SimGrid.installed(List.of()).all(AllocationPolicy.class).stream()
                .map(Policy::name)
                .sorted(Comparator.comparing(name -> !name.equals(DEFAULT_POLICY)))
                .toList();
    }

    /** The mean over the seeds. */
    double figure(R row, String policy, ToDoubleFunction<AllocationResult> figure) {
        return mean(runs(row, policy), figure);
    }

    /** Adds every figure of every policy, after the columns that name a row. */
    void tabulate(Table table, Function<R, List<?>> naming) {
        table.column("policy")
                .column("makespan s", 2)
                .column("bound s", 2)
                .column("over bound", 3)
                .column("speed-up", 2)
                .column("stolen", 1)
                .column("wasted %", 1)
                .column("messages");
        List<ToDoubleFunction<AllocationResult>> figures = List.of(
                AllocationResult::makespan,
                AllocationResult::bound,
                AllocationResult::overBound,
                AllocationResult::speedUp,
                AllocationResult::stolen,
                AllocationResult::wastedPercent,
                AllocationResult::messages);
        runs.forEach((policyCase, all) -> table.row(Stream.of(
                        naming.apply(policyCase.row),
                        List.of(policyCase.policy),
                        figures.stream().map(figure -> mean(all, figure)).toList())
                .flatMap(List::stream)
                .toArray()));
    }

    /** Adds a column for each policy, of its makespan over the bound. */
    void summarize(Table table, Function<R, List<?>> naming) {
        policies.forEach(policy -> table.column(policy, 3));
        for (R row : rows) {
            Stream<Double> figures = policies.stream().map(policy -> figure(row, policy, AllocationResult::overBound));
            table.row(Stream.concat(naming.apply(row).stream(), figures).toArray());
        }
    }

    void plot(Chart chart, List<R> shown, ToDoubleFunction<R> x, ToDoubleFunction<AllocationResult> y) {
        for (String policy : policies) {
            shown.forEach(row -> chart.point(policy, x.applyAsDouble(row), figure(row, policy, y)));
        }
    }

    /**
     * Checks that the default policy is close to the best. Adds a check for each row where it is not, or else one for
     * its worst row.
     */
    void checkDefault(Findings findings, Function<R, String> naming) {
        List<PairedComparison> worst = setup.each("close calls", rows, this::worstPair);
        List<Integer> places = IntStream.range(0, rows.size()).boxed().toList();
        List<Integer> missed = places.stream()
                .filter(row -> worst.get(row).makespanRatio() > TOLERANCE)
                .toList();
        for (int row : missed.isEmpty()
                ? List.of(Collections.max(
                        places,
                        Comparator.comparingDouble(each -> worst.get(each).makespanRatio())))
                : missed) {
            PairedComparison pair = worst.get(row);
            findings.check(
                    pair.makespanRatio() <= TOLERANCE,
                    "%s is within 2%% of every other policy%s: %+.1f%% ± %.1f against %s over %d seeds, %s",
                    DEFAULT_POLICY,
                    missed.isEmpty() && rows.size() > 1 ? " in every row, at worst" : "",
                    100 * (pair.makespanRatio() - 1),
                    100 * pair.standardError(),
                    pair.otherPolicy(),
                    pair.seeds(),
                    naming.apply(rows.get(row)));
        }
    }

    private PairedComparison worstPair(R row) {
        int least = runs(row, DEFAULT_POLICY).size();
        int most = setup.runs().orElse(MAX_SEEDS);
        IntFunction<List<Double>> ours = series(row, DEFAULT_POLICY);
        return policies.stream()
                .filter(policy -> !policy.equals(DEFAULT_POLICY))
                .map(policy ->
                        PairedComparison.runUntilClear(policy, ours, series(row, policy), least, most, TOLERANCE))
                .max(Comparator.comparingDouble(PairedComparison::makespanRatio))
                .orElseThrow();
    }

    /** Runs further seeds as they are asked for. */
    private IntFunction<List<Double>> series(R row, String policy) {
        List<Double> played = new ArrayList<>(Lists.transform(runs(row, policy), AllocationResult::overBound));
        return seeds -> {
            while (played.size() < seeds) {
                played.add(scenarios
                        .apply(row)
                        .run(policy, setup.seed() + played.size())
                        .overBound());
            }
            return List.copyOf(played.subList(0, seeds));
        };
    }

    private List<AllocationResult> runs(R row, String policy) {
        return runs.getOrDefault(new PolicyCase<>(row, policy), List.of());
    }
}
