package org.ciranda.sim.experiments;

import static org.ciranda.sim.experiments.Figures.mean;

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
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.experiments.Bag.Run;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Policy;

/** Every allocation policy on the class path, on the same bags and seeds. A row says which bag. */
final class Contest<R> {
    static final String DEFAULT = JobBuilder.DEFAULT_ALLOCATION;

    private static final double TOLERANCE = 1.02;
    private static final int MOST_SEEDS = 640;

    private record Entrant<R>(R row, String policy) {}

    private final Setup setup;
    private final Function<R, Bag> bags;
    private final List<R> rows;
    private final List<String> policies = allPolicies();
    private final Map<Entrant<R>, List<Run>> runs;

    Contest(Setup setup, String step, int usualRuns, List<R> rows, Function<R, Bag> bags) {
        this.setup = setup;
        this.bags = bags;
        this.rows = rows;
        List<Entrant<R>> entrants = rows.stream()
                .flatMap(row -> policies.stream().map(policy -> new Entrant<>(row, policy)))
                .toList();
        runs = setup.each(
                step,
                entrants,
                usualRuns,
                (entrant, seed) -> bags.apply(entrant.row).run(entrant.policy, seed));
    }

    /** The default first, so that it has the same colour in every chart. */
    static List<String> allPolicies() {
        return SimGrid.installed(List.of()).all(AllocationPolicy.class).stream()
                .map(Policy::name)
                .sorted(Comparator.comparing(name -> !name.equals(DEFAULT)))
                .toList();
    }

    /** The mean over the seeds. */
    double figure(R row, String policy, ToDoubleFunction<Run> figure) {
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
        List<ToDoubleFunction<Run>> figures = List.of(
                Run::makespan,
                Run::bound,
                Run::overBound,
                Run::speedUp,
                Run::stolen,
                Run::wastedPercent,
                Run::messages);
        runs.forEach((entrant, all) -> table.row(Stream.of(
                        naming.apply(entrant.row),
                        List.of(entrant.policy),
                        figures.stream().map(figure -> mean(all, figure)).toList())
                .flatMap(List::stream)
                .toArray()));
    }

    /** Adds a column for each policy, of its makespan over the bound. */
    void summarize(Table table, Function<R, List<?>> naming) {
        policies.forEach(policy -> table.column(policy, 3));
        for (R row : rows) {
            Stream<Double> figures = policies.stream().map(policy -> figure(row, policy, Run::overBound));
            table.row(Stream.concat(naming.apply(row).stream(), figures).toArray());
        }
    }

    void plot(Chart chart, List<R> shown, ToDoubleFunction<R> x, ToDoubleFunction<Run> y) {
        for (String policy : policies) {
            shown.forEach(row -> chart.point(policy, x.applyAsDouble(row), figure(row, policy, y)));
        }
    }

    /** One check for each row that the default misses, or else one for its worst row. */
    void checkDefault(Findings findings, Function<R, String> naming) {
        List<Duel> worst = setup.each("close calls", rows, this::worstDuel);
        List<Integer> places = IntStream.range(0, rows.size()).boxed().toList();
        List<Integer> missed = places.stream()
                .filter(row -> worst.get(row).behind() > TOLERANCE)
                .toList();
        for (int row : missed.isEmpty()
                ? List.of(Collections.max(
                        places,
                        Comparator.comparingDouble(each -> worst.get(each).behind())))
                : missed) {
            Duel duel = worst.get(row);
            findings.check(
                    duel.behind() <= TOLERANCE,
                    "%s is within 2%% of every other policy%s: %+.1f%% ± %.1f against %s over %d seeds, %s",
                    DEFAULT,
                    missed.isEmpty() && rows.size() > 1 ? " in every row, at worst" : "",
                    100 * (duel.behind() - 1),
                    100 * duel.standardError(),
                    duel.rival(),
                    duel.seeds(),
                    naming.apply(rows.get(row)));
        }
    }

    private Duel worstDuel(R row) {
        int least = runs(row, DEFAULT).size();
        int most = setup.runs().orElse(MOST_SEEDS);
        IntFunction<List<Double>> ours = series(row, DEFAULT);
        return policies.stream()
                .filter(policy -> !policy.equals(DEFAULT))
                .map(policy -> Duel.settle(policy, ours, series(row, policy), least, most, TOLERANCE))
                .max(Comparator.comparingDouble(Duel::behind))
                .orElseThrow();
    }

    /** Plays further seeds as they are asked for. */
    private IntFunction<List<Double>> series(R row, String policy) {
        List<Double> played = new ArrayList<>(Lists.transform(runs(row, policy), Run::overBound));
        return seeds -> {
            while (played.size() < seeds) {
                played.add(bags.apply(row)
                        .run(policy, setup.seed() + played.size())
                        .overBound());
            }
            return List.copyOf(played.subList(0, seeds));
        };
    }

    private List<Run> runs(R row, String policy) {
        return runs.getOrDefault(new Entrant<>(row, policy), List.of());
    }
}
