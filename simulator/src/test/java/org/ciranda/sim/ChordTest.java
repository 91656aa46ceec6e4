package org.ciranda.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.random.RandomGenerator;
import org.ciranda.internal.chord.ChordProvider;
import org.junit.jupiter.api.Test;

class ChordTest extends OverlayContract {
    ChordTest() {
        super(new ChordProvider());
    }

    @Test
    void onAThousandNodesEveryLookupFindsTheOwnerInTheStepsOfTheFormula() {
        SimGrid grid = grid(1).settled(1000);

        double formula = 0.5 * log2(1000) - 0.5 * log2(20) + 1;
        assertThat(meanHopsOfRightLookups(grid, 3000)).isCloseTo(formula, withinPercentage(10));
    }

    @Test
    void nodesThatJoinThroughAnyNodeBuildTheRingAndTheFingersThemselves() {
        SimGrid grid = grid(2);
        RandomGenerator random = grid.simulation().random("test");
        grid.start("n0");
        for (int i = 1; i < 150; i++) {
            grid.run(ofMillis(30));
            List<SimNode> ring = grid.ring();
            grid.node("n" + i)
                    .start(List.of(ring.get(random.nextInt(ring.size())).address()));
        }
        grid.run(ofSeconds(40));

        assertThat(grid.ring()).hasSize(150);
        assertThat(grid.ringFault()).isEmpty();
        assertThat(meanHopsOfRightLookups(grid, 1000))
                .isCloseTo(meanHopsOfRightLookups(grid(2).settled(150), 1000), withinPercentage(5));
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
