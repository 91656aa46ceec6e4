package org.ciranda.internal.experiments.sabotage;

import static org.ciranda.internal.experiments.ExperimentMath.mean;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.ciranda.internal.experiments.sabotage.GridWithGuests.VerificationResult;
import org.ciranda.sim.experiments.Chart;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.ciranda.sim.experiments.Table;

/** Runs the published verification policies in the papers' scenarios, and checks that the papers' findings hold. */
final class PublishedPolicyMeasurements {
    /** @param holds what we take for the published finding, given each job's mean over the seeds */
    private record PublishedClaim(
            String policy,
            SabotageScenario scenario,
            int jobs,
            String published,
            Predicate<List<VerificationResult>> holds) {}

    private static final String RESTRICTED_WITH_FLOOR = "restricted:floor=0.1";

    private final Setup setup;
    private final Findings findings;

    PublishedPolicyMeasurements(Setup setup, Findings findings) {
        this.setup = setup;
        this.findings = findings;
    }

    void run() {
        Map<PublishedClaim, List<VerificationResult>> runs = Maps.transformValues(
                setup.each("published", cases(), 1, (each, seed) -> each.scenario.run(each.policy, each.jobs, seed)),
                VerificationResult::jobByJob);
        Table table = findings.table("published", "The published policies, on 200 nodes and jobs of 10,000 tasks")
                .column("policy")
                .column("scenario")
                .column("jobs")
                .column("wrong %", 3)
                .column("redundancy", 2)
                .column("slowdown", 2)
                .column("published");
        Table eachJob = findings.appendix("published-jobs")
                .column("policy")
                .column("scenario")
                .column("job")
                .column("wrong %", 3)
                .column("redundancy", 3);
        runs.forEach((each, jobs) -> {
            table.row(
                    each.policy,
                    each.scenario.toString(),
                    each.jobs,
                    100 * mean(jobs, VerificationResult::error),
                    mean(jobs, VerificationResult::redundancy),
                    mean(jobs, VerificationResult::slowdown),
                    each.published);
            for (int job = 1; job <= jobs.size(); job++) {
                VerificationResult run = jobs.get(job - 1);
                eachJob.row(each.policy, each.scenario.toString(), job, 100 * run.error(), run.redundancy());
            }
            findings.check(each.holds.test(jobs), "%s, %s: %s", each.policy, each.scenario, each.published);
        });
        plot(runs);
    }

    private List<PublishedClaim> cases() {
        SabotageScenario usual = new SabotageScenario(0.5, 0.2, 0.01);
        List<PublishedClaim> cases = new ArrayList<>();
        cases.add(keepsEpsilon("credibility:f=0.2,q=0.1", usual));
        cases.add(new PublishedClaim(
                "credibility:f=0.00002,q=0.0001",
                usual,
                1,
                "about s·f = 10% wrong",
                near(VerificationResult::error, 0.1, 0.3)));
        cases.add(new PublishedClaim(
                "greedy",
                SabotageScenario.COSTLY,
                1,
                "none wrong, at a redundancy near 6",
                near(VerificationResult::redundancy, 6, 0.25).and(jobs -> mean(jobs, VerificationResult::error) == 0)));
        if (setup.full()) {
            cases.add(new PublishedClaim(
                    "credibility:f=0.00002,q=0.1",
                    usual,
                    5,
                    "a redundancy of 1.11",
                    near(VerificationResult::redundancy, 1.11, 0.03)));
            cases.add(keepsEpsilon("credibility:f=0.7,q=0.1", new SabotageScenario(0.5, 0.7, 0.01)));
            cases.add(new PublishedClaim(
                    "credibility:f=0.7,q=0.0001",
                    new SabotageScenario(0.5, 0.7, 0.01),
                    1,
                    "never finished, but ours must, within ε",
                    jobs -> mean(jobs, VerificationResult::error) <= 0.01));
            cases.add(new PublishedClaim(
                    "majority",
                    new SabotageScenario(1, 0.2, 0.01),
                    1,
                    "a redundancy of about 2.5",
                    near(VerificationResult::redundancy, 2.5, 0.15)));
            cases.add(recovers(0.25, 13));
            cases.add(recovers(0.5, 5));
        }
        SabotageScenario.ALL.stream()
                .filter(each -> each.cheaterShare() >= 0.2 && each.forgedShare() < 1 && each.epsilon() >= 0.001)
                .filter(each -> setup.full() || each.equals(new SabotageScenario(0.25, 0.2, 0.01)))
                .forEach(each -> cases.add(breaksEpsilon(each)));
        return cases;
    }

    private static PublishedClaim keepsEpsilon(String policy, SabotageScenario scenario) {
        return new PublishedClaim(
                policy, scenario, 1, "keeps ε", jobs -> mean(jobs, VerificationResult::error) <= scenario.epsilon());
    }

    private static PublishedClaim breaksEpsilon(SabotageScenario scenario) {
        return new PublishedClaim(
                "restricted",
                scenario,
                5,
                "breaks ε, at a redundancy near 1",
                near(VerificationResult::redundancy, 1, 0.25)
                        .and(jobs -> jobs.stream().anyMatch(job -> job.error() > scenario.epsilon())));
    }

    private static PublishedClaim recovers(double s, int from) {
        return new PublishedClaim(
                RESTRICTED_WITH_FLOOR,
                new SabotageScenario(s, 0.7, 0.01),
                from,
                "keeps ε by job " + from + ", at a redundancy of 1.11",
                jobs -> jobs.get(from - 1).error() <= 0.01
                        && near(VerificationResult::redundancy, 1.11, 0.03).test(jobs.subList(from - 1, from)));
    }

    /** @param tolerance as a share of the published figure */
    private static Predicate<List<VerificationResult>> near(
            ToDoubleFunction<VerificationResult> figure, double published, double tolerance) {
        return jobs -> Math.abs(mean(jobs, figure) / published - 1) <= tolerance;
    }

    private void plot(Map<PublishedClaim, List<VerificationResult>> runs) {
        Chart chart = findings.chart("sabotage-restricted", "restricted, with ε = 1%", "job", "wrong results, %");
        runs.forEach((each, jobs) -> {
            if (each.policy.startsWith("restricted") && each.scenario.epsilon() == 0.01) {
                String line = each.scenario + (each.policy.equals(RESTRICTED_WITH_FLOOR) ? ", floor 10%" : "");
                for (int job = 1; job <= jobs.size(); job++) {
                    chart.point(line, job, 100 * jobs.get(job - 1).error()).reference("ε", job, 1);
                }
            }
        });
    }
}
