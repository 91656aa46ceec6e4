package org.ciranda.internal.experiments.favors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import org.ciranda.internal.experiments.favors.FavorsSimulation.Size;
import org.ciranda.internal.experiments.favors.FavorsSimulation.WorkTotals;
import org.junit.jupiter.api.Test;

class FavorsSimulationTest {
    @Test
    void whatIsConsumedIsWhatWasDonatedLessWhatWasPreempted() {
        FavorsScenario fifth = FavorsScenario.PUBLISHED.get(4);
        Collection<WorkTotals> trades = new FavorsSimulation(
                        fifth, new Size(3, 0.08, 4), PerfectAccountingPolicy.NAME, 1)
                .run()
                .values();
        double consumed = trades.stream().mapToDouble(WorkTotals::consumed).sum();
        double donated = trades.stream().mapToDouble(WorkTotals::donated).sum();

        assertThat(consumed / donated).isStrictlyBetween(0.75, 1.0);
    }
}
