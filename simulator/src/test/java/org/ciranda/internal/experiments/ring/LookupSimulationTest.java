package org.ciranda.internal.experiments.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import org.ciranda.internal.experiments.ring.LookupSimulation.LookupStats;
import org.junit.jupiter.api.Test;

class LookupSimulationTest {
    @Test
    void withHalfOfAThousandNodesFailedAndNoRepairEveryLookupIsRight() {
        LookupStats stats = LookupSimulation.afterFailures(1, 1000, 0.5, 3000);

        assertThat(stats.repaired()).isZero();
        assertThat(stats.lookups()).isEqualTo(3000);
        assertThat(stats.wrong()).isZero();
        assertThat(stats.hops()).as("published").isCloseTo(5.09, withinPercentage(5));
    }

    @Test
    void underTheHeaviestChurnNoMoreLookupsAreWrongThanPublished() {
        LookupStats stats = LookupSimulation.underChurn(1, 1000, 0.4, 10_000, Duration.ofSeconds(60));

        assertThat(stats.lookups()).isEqualTo(10_000);
        assertThat(stats.wrong()).isLessThanOrEqualTo(15 + 3);
    }

    @Test
    void wrongAnswersAndRepairsAreNoticed() {
        LookupStats stats = LookupSimulation.underChurn(1, 40, 0.1, 5_000, Duration.ofSeconds(200));

        assertThat(stats.wrong()).isPositive();
        assertThat(stats.repaired()).isPositive();
    }
}
