package org.ciranda.sim.experiments;

import static org.ciranda.sim.experiments.Figures.mean;

import com.google.common.collect.Streams;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.ciranda.JobBuilder;
import org.ciranda.sim.experiments.Bag.Run;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.Policy;

/** Every allocation policy on the class path, on the same bags and seeds. A row says which bag. */
final class Contest<R> {
    static final String DEFAULT = JobBuilder.DEFAULT_ALLOCATION;

    private static final double TOLERANCE = 1.02;

    private record Entrant<R>(R row, String policy) {}

    private final List<R> rows;
    private final List<String> policies = allPolicies();
    private final Map<Entrant<R>, List<Run>> runs;

    Contest(Setup setup, String step, int usualRuns, List<R> rows, Function<R, Bag> bags) {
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
        return new Policies(List.of())
                .all(AllocationPolicy.class).stream()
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
        List<R> missed = rows.stream().filter(row -> behind(row) > TOLERANCE).toList();
        R worst = rows.stream().max(Comparator.comparingDouble(this::behind)).orElseThrow();
        for (R row : missed.isEmpty() ? List.of(worst) : missed) {
            findings.check(
                    behind(row) <= TOLERANCE,
                    "%s is within 2%% of the best other policy%s: %+.1f%% ± %.1f against %s, %s",
                    DEFAULT,
                    missed.isEmpty() && rows.size() > 1 ? " in every row, at worst" : "",
                    100 * (behind(row) - 1),
                    100 * standardError(row),
                    rival(row),
                    naming.apply(row));
        }
    }

    private double behind(R row) {
        return figure(row, DEFAULT, Run::overBound) / figure(row, rival(row), Run::overBound);
    }

    /** Of {@link #behind}, from the seeds in pairs: one long task that starts late can decide a run. */
    private double standardError(R row) {
        List<Double> gaps = Streams.zip(
                        runs(row, DEFAULT).stream(),
                        runs(row, rival(row)).stream(),
                        (ours, theirs) -> ours.overBound() - theirs.overBound())
                .toList();
        return Figures.standardError(gaps, gap -> gap) / figure(row, rival(row), Run::overBound);
    }

    private List<Run> runs(R row, String policy) {
        return runs.getOrDefault(new Entrant<>(row, policy), List.of());
    }

    private String rival(R row) {
        return policies.stream()
                .filter(policy -> !policy.equals(DEFAULT))
                .min(Comparator.comparingDouble(policy -> figure(row, policy, Run::overBound)))
                .orElseThrow();
    }
}
