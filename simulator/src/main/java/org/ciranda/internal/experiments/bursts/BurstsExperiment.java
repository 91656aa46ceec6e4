package org.ciranda.internal.experiments.bursts;

import static java.util.Objects.requireNonNull;
import static org.ciranda.internal.experiments.ExperimentMath.mean;
import static org.ciranda.internal.experiments.ExperimentMath.standardError;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.ciranda.internal.experiments.bursts.DesktopOwnersScenario.CourtesyResult;
import org.ciranda.internal.experiments.bursts.DesktopOwnersScenario.OwnerLoad;
import org.ciranda.sim.UsageTrace;
import org.ciranda.sim.experiments.Chart;
import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;
import org.ciranda.sim.experiments.TraceExperiment;
import org.ciranda.task.policy.Sample.Share;

/** How well {@code burst} predicts, and what the courtesy policies cost a job and the machines' owners. */
public final class BurstsExperiment implements TraceExperiment {
    private static final int BUNDLED_TRACES = 5;
    private static final Share HALF_CPU = new Share(0.5, 0);
    private static final List<String> POLICIES = List.of("evict", "burst");
    private static final OwnerLoad SHORT_BURSTS = OwnerLoad.generated(15, 120);
    private static final OwnerLoad LONG_BURSTS = OwnerLoad.generated(600, 1800);
    private static final int USUAL_CHECKPOINT = 120;
    private static final List<Integer> CHECKPOINTS = List.of(5, 15, 30, 60, USUAL_CHECKPOINT, 200);

    /** Assumed: what a task that competes costs the owner, in caches and memory as well as the scheduler's 1.4%. */
    private static final double SLOWDOWN = 0.1;

    /** With long bursts, one seed's noise is as large as the tolerance. */
    private static final int SEEDS_TO_JUDGE = 8;

    private record ResultsByScenario(Map<DesktopOwnersScenario, List<CourtesyResult>> runs) {
        double of(OwnerLoad load, int checkpoint, String policy, ToDoubleFunction<CourtesyResult> figure) {
            return mean(requireNonNull(runs.get(usual(load, checkpoint, policy))), figure);
        }

        double burstOverEvict(OwnerLoad load, ToDoubleFunction<CourtesyResult> figure) {
            return of(load, USUAL_CHECKPOINT, "burst", figure) / of(load, USUAL_CHECKPOINT, "evict", figure);
        }
    }

    private final List<UsageTrace> userTraces;

    public BurstsExperiment() {
        this(List.of());
    }

    private BurstsExperiment(List<UsageTrace> userTraces) {
        this.userTraces = userTraces;
    }

    /** With the user's traces the experiment only measures, since its checks are about the bundled traces. */
    @Override
    public Experiment withTraces(List<UsageTrace> traces) {
        return new BurstsExperiment(List.copyOf(traces));
    }

    @Override
    public String name() {
        return "bursts";
    }

    @Override
    public String description() {
        return "owners' bursts of load: how well they are predicted, and the policies none, evict and burst";
    }

    @Override
    public void run(Setup setup, Findings findings) {
        List<UsageTrace> traces = userTraces.isEmpty() ? bundled("desk") : userTraces;
        Table predictions = predictions(findings);
        BurstForecasts forecasts = predict(traces, predictions, findings);
        Map<DesktopOwnersScenario, List<CourtesyResult>> runs = new LinkedHashMap<>(
                setup.each("traces", untrainedScenarios(OwnerLoad.replayed(traces)), 1, DesktopOwnersScenario::run));
        ResultsByScenario results = new ResultsByScenario(runs);
        if (userTraces.isEmpty()) {
            row(
                    predictions,
                    50,
                    "burst, on a machine shared by many builds",
                    BurstForecasts.of(bundled("shared"), HALF_CPU));
            runs.putAll(setup.each(
                    "long bursts",
                    cases(LONG_BURSTS, List.of(USUAL_CHECKPOINT)),
                    SEEDS_TO_JUDGE,
                    DesktopOwnersScenario::run));
            runs.putAll(setup.each("short bursts", cases(SHORT_BURSTS, CHECKPOINTS), 3, DesktopOwnersScenario::run));
            plot(results, findings);
            check(forecasts, findings);
            checkShort(results, findings);
            if (setup.runs().orElse(SEEDS_TO_JUDGE) >= SEEDS_TO_JUDGE) {
                checkLong(results, findings);
            }
        }
        tabulate(results, findings);
    }

    static List<UsageTrace> bundled(String machine) {
        return IntStream.rangeClosed(1, BUNDLED_TRACES)
                .mapToObj(number -> read(machine + "-" + number))
                .toList();
    }

    private static UsageTrace read(String name) {
        try (InputStream file = new GZIPInputStream(Resources.getResource(BurstsExperiment.class, name + ".trace.gz")
                .openStream())) {
            return UsageTrace.read(name, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a scenario for each policy, on nodes that have learned nothing. */
    private static List<DesktopOwnersScenario> untrainedScenarios(OwnerLoad load) {
        return Stream.of("none", "evict", "burst")
                .map(policy -> new DesktopOwnersScenario(load, USUAL_CHECKPOINT, policy, false))
                .toList();
    }

    private static List<DesktopOwnersScenario> cases(OwnerLoad load, List<Integer> checkpoints) {
        Stream<DesktopOwnersScenario> sweep = checkpoints.stream()
                .flatMap(checkpoint -> POLICIES.stream().map(policy -> usual(load, checkpoint, policy)));
        return Stream.concat(untrainedScenarios(load).stream(), sweep)
                .distinct()
                .sorted(Comparator.comparingInt(DesktopOwnersScenario::checkpoint))
                .toList();
    }

    /** A node keeps what it learns, so the usual case is a node that has already watched its owner. */
    private static DesktopOwnersScenario usual(OwnerLoad load, int checkpoint, String policy) {
        return new DesktopOwnersScenario(load, checkpoint, policy, policy.equals("burst"));
    }

    private static Table predictions(Findings findings) {
        return findings.table("predictions", "Predictions on traces that burst has not learned from")
                .column("tasks need, %")
                .column("answered by")
                .column("bursts")
                .column("within 10 s, %")
                .column("mean error, s", 1)
                .column("best constant's, s", 1)
                .column("errors too long, %");
    }

    /** Returns the forecasts for tasks that need half of the processor. */
    private static BurstForecasts predict(List<UsageTrace> traces, Table table, Findings findings) {
        BurstForecasts half = BurstForecasts.of(traces, HALF_CPU);
        row(table, 50, "burst", half);
        row(table, 50, "the table alone", half.published());
        for (int need : List.of(20, 80, 90)) {
            row(table, need, "burst", BurstForecasts.of(traces, new Share(need / 100.0, 0)));
        }
        Table each = findings.appendix("each-prediction")
                .column("trace")
                .column("expected, s", 1)
                .column("actual, s");
        half.all().forEach(forecast -> each.row(forecast.trace(), forecast.expected(), forecast.actual()));
        return half;
    }

    private static void row(Table table, int need, String source, BurstForecasts forecasts) {
        if (forecasts.all().isEmpty()) {
            table.row(need, source, 0, "", "", "", "");
            return;
        }
        table.row(
                need,
                source,
                forecasts.all().size(),
                100 * forecasts.shareWithinTolerance(),
                forecasts.meanError(),
                forecasts.meanErrorOfBestConstant(),
                100 * forecasts.shareTooLong());
    }

    private static void tabulate(ResultsByScenario results, Findings findings) {
        Table table = findings.table("courtesy", "Jobs of 6 tasks of 10 minutes, on 12 desktops, cut off after 2 hours")
                .column("bursts / gaps")
                .column("checkpoint, s")
                .column("policy")
                .column("has learned")
                .column("job, s")
                .column("±")
                .column("runs cut off")
                .column("moves a task", 2)
                .column("pauses a task", 2)
                .column("owner's delay, %", 2);
        results.runs.forEach((scenario, runs) -> table.row(
                scenario.load().name(),
                scenario.checkpoint(),
                scenario.courtesy(),
                scenario.trained() ? "12 h" : "",
                mean(runs, CourtesyResult::seconds),
                standardError(runs, CourtesyResult::seconds),
                runs.stream().filter(run -> !run.ended()).count(),
                mean(runs, CourtesyResult::moves),
                mean(runs, CourtesyResult::pauses),
                100 * SLOWDOWN * mean(runs, CourtesyResult::contested)));
    }

    private static void plot(ResultsByScenario results, Findings findings) {
        Chart chart = findings.chart(
                        "bursts-checkpoints",
                        "Generated bursts of 15 s, with gaps of 120 s",
                        "seconds between checkpoints",
                        "seconds for a job")
                .logX();
        for (int checkpoint : CHECKPOINTS) {
            POLICIES.forEach(policy -> chart.point(
                    policy, checkpoint, results.of(SHORT_BURSTS, checkpoint, policy, CourtesyResult::seconds)));
            chart.reference("with no owners", checkpoint, DesktopOwnersScenario.TASK_SECONDS);
        }
    }

    private static void check(BurstForecasts forecasts, Findings findings) {
        findings.check(
                forecasts.shareWithinTolerance() >= 0.75,
                "at least 75%% of the predictions are within 10 s: %.0f%%",
                100 * forecasts.shareWithinTolerance());
        findings.check(
                forecasts.meanError() < forecasts.meanErrorOfBestConstant(),
                "their mean error is below the best constant's: %.1f s against %.1f s",
                forecasts.meanError(),
                forecasts.meanErrorOfBestConstant());
        findings.check(
                forecasts.shareTooLong() > 0.5,
                "most errors are on the safe side: %.0f%%",
                100 * forecasts.shareTooLong());
    }

    private static void checkShort(ResultsByScenario results, Findings findings) {
        double moves = results.burstOverEvict(SHORT_BURSTS, CourtesyResult::moves);
        double time = results.burstOverEvict(SHORT_BURSTS, CourtesyResult::seconds);
        double owners = results.burstOverEvict(SHORT_BURSTS, result -> 1 + SLOWDOWN * result.contested());
        findings.check(moves <= 0.2, "with short bursts, burst moves at most a fifth as often as evict: %.3f", moves);
        findings.check(time <= 0.8, "its jobs take at most 0.8 of evict's time: %.3f", time);
        findings.check(
                owners <= 1.02, "the owners' programs take at most 1.02 of their time under evict: %.3f", owners);
    }

    private static void checkLong(ResultsByScenario results, Findings findings) {
        double time = results.burstOverEvict(LONG_BURSTS, CourtesyResult::seconds);
        findings.check(time <= 1.05, "with long bursts, its jobs take at most 1.05 of evict's time: %.3f", time);
    }
}
