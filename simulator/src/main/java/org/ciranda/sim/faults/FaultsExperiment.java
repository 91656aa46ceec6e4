package org.ciranda.sim.faults;

import java.util.List;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;

/** {@code ciranda simulate faults}: plays a {@link Scenario} for each seed. */
public final class FaultsExperiment implements Experiment {
    private static final int SHOWN = 5;

    @Override
    public String name() {
        return "faults";
    }

    @Override
    public String description() {
        return "crashes, partitions and torn writes at random; then every promise is checked";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        List<Scenario.Verdict> verdicts = setup.each("seeds", setup.seeds(setup.full() ? 10_000 : 500), Scenario::play);
        List<Scenario.Verdict> broken = verdicts.stream()
                .filter(verdict -> verdict.broken().isPresent())
                .toList();
        Table played = findings.table("faults", "What was played")
                .column("overlay")
                .column("seeds")
                .column("nodes")
                .column("jobs")
                .column("faults and repairs")
                .column("messages")
                .column("virtual hours", 1);
        verdicts.stream()
                .collect(Collectors.groupingBy(Scenario.Verdict::overlay, TreeMap::new, Collectors.toList()))
                .forEach((overlay, its) -> played.row(
                        overlay,
                        its.size(),
                        sum(its, Scenario.Verdict::nodes),
                        sum(its, Scenario.Verdict::jobs),
                        sum(its, verdict -> verdict.story().size()),
                        sum(its, Scenario.Verdict::messages),
                        sum(its, verdict -> verdict.elapsed().toSeconds()) / 3600.0));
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
                .forEach(verdict -> findings.check(
                        false, "%s%n        Replay it: %s", verdict.broken().orElseThrow(), replay(verdict.seed())));
    }

    private static long sum(List<Scenario.Verdict> verdicts, ToLongFunction<Scenario.Verdict> figure) {
        return verdicts.stream().mapToLong(figure).sum();
    }
}
