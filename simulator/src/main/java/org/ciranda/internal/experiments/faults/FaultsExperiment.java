package org.ciranda.internal.experiments.faults;

import java.util.List;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;

/** {@code ciranda simulate faults}: plays a {@link FaultScenario} for each seed. */
public final class FaultsExperiment implements Experiment {
    private static final int SHOWN = 5;

    @Override
    public String name() {
        return "faults";
    }

    @Override
    public String description() {
        return "crashes, partitions, torn writes and damaged files at random; then every promise is checked";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        List<FaultScenario.Report> verdicts =
                setup.each("seeds", setup.seeds(setup.full() ? 10_000 : 500), FaultScenario::play);
        List<FaultScenario.Report> broken =
                verdicts.stream().filter(report -> report.broken().isPresent()).toList();
        Table played = findings.table("faults", "What was played")
                .column("overlay")
                .column("seeds")
                .column("nodes")
                .column("jobs")
                .column("faults and repairs")
                .column("messages")
                .column("virtual hours", 1);
        verdicts.stream()
                .collect(Collectors.groupingBy(FaultScenario.Report::overlay, TreeMap::new, Collectors.toList()))
                .forEach((overlay, its) -> played.row(
                        overlay,
                        its.size(),
                        sum(its, FaultScenario.Report::nodes),
                        sum(its, FaultScenario.Report::jobs),
                        sum(its, report -> report.story().size()),
                        sum(its, FaultScenario.Report::messages),
                        sum(its, report -> report.elapsed().toSeconds()) / 3600.0));
        if (verdicts.size() == 1) {
            Table story = findings.table("story", "Its story").column("event");
            verdicts.get(0).story().forEach(story::row);
        }
        findings.check(
                broken.isEmpty(),
                "%d of %d seeds keep every promise",
                verdicts.size() - broken.size(),
                verdicts.size());
        broken.stream()
                .limit(SHOWN)
                .forEach(report -> findings.check(
                        false, "%s%n        Replay it: %s", report.broken().orElseThrow(), replay(report.seed())));
    }

    private static long sum(List<FaultScenario.Report> verdicts, ToLongFunction<FaultScenario.Report> figure) {
        return verdicts.stream().mapToLong(figure).sum();
    }
}
