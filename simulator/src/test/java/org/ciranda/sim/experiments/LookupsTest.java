package org.ciranda.sim.experiments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import org.ciranda.sim.experiments.Lookups.Tally;
import org.junit.jupiter.api.Test;

class LookupsTest {
    @Test
    void withHalfOfAThousandNodesFailedAndNoRepairEveryLookupIsRight() {
        Tally tally = Lookups.afterFailures(1, 1000, 0.5, 3000);

        assertThat(tally.repaired()).isZero();
        assertThat(tally.lookups()).isEqualTo(3000);
        assertThat(tally.wrong()).isZero();
        assertThat(tally.hops()).as("published").isCloseTo(5.09, withinPercentage(5));
    }

    @Test
    void underTheHeaviestChurnNoMoreLookupsAreWrongThanPublished() {
        Tally tally = Lookups.underChurn(1, 1000, 0.4, 10_000, Duration.ofSeconds(60));

        assertThat(tally.lookups()).isEqualTo(10_000);
        assertThat(tally.wrong()).isLessThanOrEqualTo(15 + 3);
    }

    @Test
    void wrongAnswersAndRepairsAreNoticed() {
        Tally tally = Lookups.underChurn(1, 40, 0.1, 5_000, Duration.ofSeconds(200));

        assertThat(tally.wrong()).isPositive();
        assertThat(tally.repaired()).isPositive();
    }
}
