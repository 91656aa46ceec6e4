package org.ciranda.internal.experiments.favors;

import static java.util.Objects.requireNonNull;
import static org.ciranda.internal.experiments.ExperimentMath.mean;
import static org.ciranda.internal.experiments.favors.FavorsScenario.ACCOUNTINGS;
import static org.ciranda.internal.experiments.favors.FavorsScenario.HISTORY;
import static org.ciranda.internal.experiments.favors.FavorsScenario.TIME;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.ciranda.internal.experiments.favors.FavorsScenario.SiteClass;
import org.ciranda.internal.experiments.favors.FavorsSimulation.SimulationSize;
import org.ciranda.internal.experiments.favors.FavorsSimulation.WorkTotals;
import org.ciranda.sim.experiments.Chart;
import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;

/** The Network of Favors under each accounting, in the seven published scenarios. */
public final class FavorsExperiment implements Experiment {
    private record AccountingCase(FavorsScenario scenario, String accounting) {}

    /** Each case's runs. */
    private record ResultsByCase(Map<AccountingCase, List<Map<SiteClass, WorkTotals>>> runs) {
        List<WorkTotals> of(FavorsScenario scenario, String accounting, SiteClass sites) {
            return Lists.transform(
                    requireNonNull(runs.get(new AccountingCase(scenario, accounting))),
                    run -> requireNonNull(run.get(sites)));
        }

        double ratio(FavorsScenario scenario, String accounting, SiteClass sites) {
            List<WorkTotals> totals = of(scenario, accounting, sites);
            return mean(totals, WorkTotals::consumed) / mean(totals, WorkTotals::donated);
        }

        double response(FavorsScenario scenario, String accounting, SiteClass sites) {
            return mean(of(scenario, accounting, sites), WorkTotals::response);
        }

        /** How far an accounting moves a class's favor ratio from where true costs would put it. */
        double bias(FavorsScenario scenario, String accounting, SiteClass sites) {
            return ratio(scenario, accounting, sites) - ratio(scenario, PerfectAccountingPolicy.NAME, sites);
        }
    }

    private static final SimulationSize SMALL = new SimulationSize(6, 0.12, 20);
    private static final int PUBLISHED_JOBS = 1_000;
    private static final double TOLERANCE = 0.05;

    /** At the small size one seed's noise is as large as that tolerance, so it could neither pass nor fail it. */
    private static final int SEEDS_TO_JUDGE = 8;

    @Override
    public String name() {
        return "favors";
    }

    @Override
    public String description() {
        return "what sites get for what they give, under the accountings time, relative, history and perfect";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        Function<FavorsScenario, SimulationSize> size =
                scenario -> setup.full() ? new SimulationSize(scenario.sites(), 1, PUBLISHED_JOBS) : SMALL;
        List<AccountingCase> cases = FavorsScenario.PUBLISHED.stream()
                .flatMap(scenario -> ACCOUNTINGS.stream().map(accounting -> new AccountingCase(scenario, accounting)))
                .toList();
        ResultsByCase results = new ResultsByCase(setup.each(
                "favors",
                cases,
                1,
                (each, seed) ->
                        new FavorsSimulation(each.scenario, size.apply(each.scenario), each.accounting, seed).run()));
        tabulate(findings.table("favor-ratios", "Work consumed ÷ work donated"), 3, results::ratio, SiteClass::ratios);
        tabulate(
                findings.table("favor-responses", "A job's response time, where the usual task takes 40"),
                0,
                results::response,
                SiteClass::responses);
        for (FavorsScenario scenario : FavorsScenario.PUBLISHED) {
            if (scenario.classes().size() > 1) {
                plot(results, scenario, findings);
                checkTime(results, scenario, findings);
                if (setup.full() || setup.runs().orElse(1) >= SEEDS_TO_JUDGE) {
                    checkHistory(results, scenario, findings);
                }
            }
        }
    }

    private interface SiteClassMetric {
        double of(FavorsScenario scenario, String accounting, SiteClass sites);
    }

    private static void tabulate(
            Table table, int decimals, SiteClassMetric ours, Function<SiteClass, Map<String, Double>> published) {
        table.column("scenario").column("sites");
        ACCOUNTINGS.forEach(accounting -> table.column(accounting, decimals));
        ACCOUNTINGS.forEach(accounting -> table.column("published " + accounting, decimals));
        for (FavorsScenario scenario : FavorsScenario.PUBLISHED) {
            for (SiteClass sites : scenario.classes()) {
                List<Object> row = Lists.newArrayList(scenario.number(), sites.name());
                ACCOUNTINGS.forEach(accounting -> row.add(ours.of(scenario, accounting, sites)));
                for (String accounting : ACCOUNTINGS) {
                    Double figure = published.apply(sites).get(accounting);
                    row.add(figure == null ? "" : figure);
                }
                table.row(row.toArray());
            }
        }
    }

    private static void plot(ResultsByCase results, FavorsScenario scenario, Findings findings) {
        Chart chart = findings.chart(
                "favors-" + scenario.number(),
                "What slow and fast sites get for what they give, in scenario " + scenario.number(),
                "mean power of a site's machines",
                "work consumed ÷ work donated");
        for (SiteClass sites : scenario.classes()) {
            double power = sites.power().mean();
            ACCOUNTINGS.forEach(
                    accounting -> chart.point(accounting, power, results.ratio(scenario, accounting, sites)));
            chart.reference("time, as published", power, sites.ratios().getOrDefault(TIME, Double.NaN));
        }
    }

    /**
     * Against {@code perfect} on the same jobs, since in a short run the luck of their arrival moves a ratio as well.
     */
    private static void checkTime(ResultsByCase results, FavorsScenario scenario, Findings findings) {
        double slow = results.bias(scenario, TIME, scenario.slowest());
        double fast = results.bias(scenario, TIME, scenario.fastest());
        findings.check(
                slow > 0 && fast < 0,
                "in scenario %s, time favours the slow sites: their ratio is %+.3f from perfect's, and the fastest's %+.3f",
                scenario.number(),
                slow,
                fast);
    }

    private static void checkHistory(ResultsByCase results, FavorsScenario scenario, Findings findings) {
        double worst = scenario.classes().stream()
                .mapToDouble(sites -> Math.abs(results.bias(scenario, HISTORY, sites)))
                .max()
                .orElseThrow();
        findings.check(
                worst <= TOLERANCE,
                "in scenario %s, history keeps every class's ratio within %.2f of perfect's: %.3f at most",
                scenario.number(),
                TOLERANCE,
                worst);
    }
}
