package org.ciranda.sim.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.ciranda.sim.experiments.Bag.Run;
import org.junit.jupiter.api.Test;

class ContestTest {
    @Test
    void everyPolicyGetsTheSameBagAndNoneBeatsTheBound() {
        Contest<String> contest =
                new Contest<>(Setup.of(1, 3), "uneven", 1, List.of("uneven"), row -> Bag.uneven(Bag.IN_A_LAB));
        double bound = contest.figure("uneven", "hash", Run::bound);

        assertThat(bound).as("27 s of work at a total speed of 5.375").isCloseTo(5.02, withinPercentage(15));
        assertThat(Contest.allPolicies())
                .contains("adaptive", "hash", "fixed", "self-scheduling", "ws", "wsr", "lwsr", "ranked")
                .allSatisfy(policy -> {
                    assertThat(contest.figure("uneven", policy, Run::bound)).isEqualTo(bound);
                    assertThat(contest.figure("uneven", policy, Run::overBound)).isGreaterThan(1);
                });
        assertThat(contest.figure("uneven", "ws", Run::wastedPercent)).isBetween(-0.01, 0.01);
        assertThat(contest.figure("uneven", "wsr", Run::wastedPercent)).isGreaterThan(0.01);

        Findings findings = new Findings();
        contest.checkDefault(findings, row -> row);
        assertThat(findings.checks()).singleElement().matches(Findings.Check::passed);
    }
}
