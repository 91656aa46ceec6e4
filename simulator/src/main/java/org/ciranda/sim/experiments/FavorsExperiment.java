package org.ciranda.sim.experiments;

import static java.util.Objects.requireNonNull;
import static org.ciranda.sim.experiments.Community.ACCOUNTINGS;
import static org.ciranda.sim.experiments.Community.HISTORY;
import static org.ciranda.sim.experiments.Community.TIME;
import static org.ciranda.sim.experiments.Figures.mean;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.ciranda.sim.experiments.Community.SiteClass;
import org.ciranda.sim.experiments.Exchange.Size;
import org.ciranda.sim.experiments.Exchange.Trade;

/** The Network of Favors under each accounting, in the seven published scenarios. */
public final class FavorsExperiment implements Experiment {
    private record Case(Community community, String accounting) {}

    /** Each case's runs. */
    private record Results(Map<Case, List<Map<SiteClass, Trade>>> runs) {
        List<Trade> of(Community community, String accounting, SiteClass sites) {
            return Lists.transform(
                    requireNonNull(runs.get(new Case(community, accounting))), run -> requireNonNull(run.get(sites)));
        }

        double ratio(Community community, String accounting, SiteClass sites) {
            List<Trade> trades = of(community, accounting, sites);
            return mean(trades, Trade::consumed) / mean(trades, Trade::donated);
        }

        double response(Community community, String accounting, SiteClass sites) {
            return mean(of(community, accounting, sites), Trade::response);
        }

        /** How far an accounting moves a class's favor ratio from where true costs would put it. */
        double bias(Community community, String accounting, SiteClass sites) {
            return ratio(community, accounting, sites) - ratio(community, Perfect.NAME, sites);
        }
    }

    private static final Size SMALL = new Size(6, 0.12, 20);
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
        Function<Community, Size> size =
                community -> setup.full() ? new Size(community.sites(), 1, PUBLISHED_JOBS) : SMALL;
        List<Case> cases = Community.PUBLISHED.stream()
                .flatMap(community -> ACCOUNTINGS.stream().map(accounting -> new Case(community, accounting)))
                .toList();
        Results results = new Results(setup.each(
                "favors",
                cases,
                1,
                (each, seed) -> new Exchange(each.community, size.apply(each.community), each.accounting, seed).run()));
        tabulate(findings.table("favor-ratios", "Work consumed ÷ work donated"), 3, results::ratio, SiteClass::ratios);
        tabulate(
                findings.table("favor-responses", "A job's response time, where the usual task takes 40"),
                0,
                results::response,
                SiteClass::responses);
        for (Community community : Community.PUBLISHED) {
            if (community.classes().size() > 1) {
                plot(results, community, findings);
                checkTime(results, community, findings);
                if (setup.full() || setup.runs().orElse(1) >= SEEDS_TO_JUDGE) {
                    checkHistory(results, community, findings);
                }
            }
        }
    }

    private interface Figure {
        double of(Community community, String accounting, SiteClass sites);
    }

    private static void tabulate(
            Table table, int decimals, Figure ours, Function<SiteClass, Map<String, Double>> published) {
        table.column("scenario").column("sites");
        ACCOUNTINGS.forEach(accounting -> table.column(accounting, decimals));
        ACCOUNTINGS.forEach(accounting -> table.column("published " + accounting, decimals));
        for (Community community : Community.PUBLISHED) {
            for (SiteClass sites : community.classes()) {
                List<Object> row = Lists.newArrayList(community.scenario(), sites.name());
                ACCOUNTINGS.forEach(accounting -> row.add(ours.of(community, accounting, sites)));
                for (String accounting : ACCOUNTINGS) {
                    Double figure = published.apply(sites).get(accounting);
                    row.add(figure == null ? "" : figure);
                }
                table.row(row.toArray());
            }
        }
    }

    private static void plot(Results results, Community community, Findings findings) {
        Chart chart = findings.chart(
                "favors-" + community.scenario(),
                "What slow and fast sites get for what they give, in scenario " + community.scenario(),
                "mean power of a site's machines",
                "work consumed ÷ work donated");
        for (SiteClass sites : community.classes()) {
            double power = sites.power().mean();
            ACCOUNTINGS.forEach(
                    accounting -> chart.point(accounting, power, results.ratio(community, accounting, sites)));
            chart.reference("time, as published", power, sites.ratios().getOrDefault(TIME, Double.NaN));
        }
    }

    /** Against {@code perfect} on the same jobs, since in a short run the luck of their arrival moves a ratio as well. */
    private static void checkTime(Results results, Community community, Findings findings) {
        double slow = results.bias(community, TIME, community.slowest());
        double fast = results.bias(community, TIME, community.fastest());
        findings.check(
                slow > 0 && fast < 0,
                "in scenario %s, time favours the slow sites: their ratio is %+.3f from perfect's, and the fastest's %+.3f",
                community.scenario(),
                slow,
                fast);
    }

    private static void checkHistory(Results results, Community community, Findings findings) {
        double worst = community.classes().stream()
                .mapToDouble(sites -> Math.abs(results.bias(community, HISTORY, sites)))
                .max()
                .orElseThrow();
        findings.check(
                worst <= TOLERANCE,
                "in scenario %s, history keeps every class's ratio within %.2f of perfect's: %.3f at most",
                community.scenario(),
                TOLERANCE,
                worst);
    }
}
