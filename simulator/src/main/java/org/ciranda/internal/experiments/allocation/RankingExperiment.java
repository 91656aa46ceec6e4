package org.ciranda.internal.experiments.allocation;

import static org.ciranda.internal.experiments.ExperimentMath.mean;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.ciranda.internal.experiments.ExperimentMath;
import org.ciranda.internal.experiments.allocation.FailingNodesScenario.JobResult;
import org.ciranda.internal.experiments.allocation.FailingNodesScenario.Scheduler;
import org.ciranda.sim.experiments.Chart;
import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;

/** {@code ranked} against round robin, first come first served and earliest deadline first, on nodes that fail. */
public final class RankingExperiment implements Experiment {
    private record Case(int tasks, int percent, Scheduler scheduler) {}

    private static final Scheduler RANKED = new Scheduler("ranked", "ranked", false);
    private static final List<Scheduler> BASELINES = List.of(
            new Scheduler("round robin", "fixed", false),
            new Scheduler("first come", "self-scheduling", false),
            new Scheduler("earliest deadline", "self-scheduling", true));

    /** With fewer tasks than nodes a policy chooses the nodes. With more, it chooses only the order. */
    private static final List<Integer> SIZES = List.of(FailingNodesScenario.NODES / 3, 2 * FailingNodesScenario.NODES);

    private static final List<Integer> PERCENTS = List.of(10, 20, 30);
    private static final int JOBS = 20;

    @Override
    public String name() {
        return "ranking";
    }

    @Override
    public String description() {
        return "ranked against round robin, first come first served and earliest deadline first, on nodes that fail";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        List<Integer> sizes = setup.full() ? SIZES : SIZES.subList(0, 1);
        List<Case> cases = new ArrayList<>();
        for (int tasks : sizes) {
            for (int percent : PERCENTS) {
                schedulers(setup).forEach(scheduler -> cases.add(new Case(tasks, percent, scheduler)));
            }
        }
        Map<Case, List<List<JobResult>>> bySeed = setup.each(
                "ranking",
                cases,
                1,
                (each, seed) ->
                        new FailingNodesScenario(seed, each.percent / 100.0).run(each.scheduler, JOBS, each.tasks));
        Map<Case, List<JobResult>> runs = Maps.transformValues(
                bySeed, all -> all.stream().flatMap(List::stream).toList());
        tabulate(runs, findings);
        for (int tasks : sizes) {
            plot(runs, tasks, findings);
            BASELINES.forEach(baseline -> check(runs, tasks, baseline, findings));
        }
    }

    /** The small size adds only the default to the published four. */
    private static List<Scheduler> schedulers(Setup setup) {
        List<Scheduler> published =
                Stream.concat(Stream.of(RANKED), BASELINES.stream()).toList();
        Stream<Scheduler> others = PolicyComparison.allPolicies().stream()
                .filter(policy -> setup.full() || policy.equals(PolicyComparison.DEFAULT_POLICY))
                .filter(policy ->
                        published.stream().noneMatch(each -> each.policy().equals(policy)))
                .map(policy -> new Scheduler(policy, policy, false));
        return Stream.concat(published.stream(), others).toList();
    }

    private static void tabulate(Map<Case, List<JobResult>> runs, Findings findings) {
        Table table = findings.table("ranking", "Jobs of tasks of 5 to 11 s, on 93 desktops that fail")
                .column("tasks")
                .column("failure rate %")
                .column("scheduler")
                .column("response s", 1)
                .column("standard error", 1)
                .column("bound s", 1)
                .column("late %", 1)
                .column("run again %", 1);
        runs.forEach((each, all) -> table.row(
                each.tasks,
                each.percent,
                each.scheduler.name(),
                mean(all, JobResult::response),
                ExperimentMath.standardError(all, JobResult::response),
                mean(all, JobResult::bound),
                100 * mean(all, JobResult::late),
                100 * mean(all, JobResult::repeated)));
    }

    private static void plot(Map<Case, List<JobResult>> runs, int tasks, Findings findings) {
        Chart chart = findings.chart(
                "ranking-" + tasks,
                "Jobs of " + tasks + " tasks on 93 desktops that fail",
                "failure rate, %",
                "a job's response time, s");
        runs.forEach((each, all) -> {
            if (each.tasks == tasks) {
                chart.point(each.scheduler.name(), each.percent, mean(all, JobResult::response))
                        .reference("bound", each.percent, mean(all, JobResult::bound));
            }
        });
    }

    private static void check(Map<Case, List<JobResult>> runs, int tasks, Scheduler baseline, Findings findings) {
        double ranked = mean(runs.getOrDefault(new Case(tasks, 30, RANKED), List.of()), JobResult::response);
        double other = mean(runs.getOrDefault(new Case(tasks, 30, baseline), List.of()), JobResult::response);
        findings.check(
                ranked < other,
                "with %s tasks and a failure rate of 30%%, ranked beats %s: %.1f s against %.1f s",
                tasks,
                baseline.name(),
                ranked,
                other);
    }
}
