package org.ciranda.internal.policies.courtesy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgramUsageModelTest {
    private final ProgramUsageModel model = new ProgramUsageModel();

    @Test
    void hasTenBands() {
        assertThat(DoubleStream.of(-0.1, 0, 0.099, 0.1, 0.7 - 0.2, 0.9, 1).mapToInt(ProgramUsageModel::band))
                .containsExactly(0, 0, 0, 1, 5, 9, 9);
    }

    @Test
    void anEntryIsTheMeanTimeToTheFirstSampleAtOrBelowItsBand() {
        learn(85, 85, 55, 85, 25);

        assertThat(model.secondsToFall(8, 2)).hasValue((4 + 3 + 1) / 3.0);
        assertThat(model.secondsToFall(8, 4)).hasValue((4 + 3 + 1) / 3.0);
        assertThat(model.secondsToFall(5, 2)).hasValue(2);
        assertThat(model.secondsToFall(8, 1)).as("never fell so far").isEmpty();
        assertThat(model.secondsToFall(9, 2)).as("never rose so far").isEmpty();
    }

    @Test
    void eachFallWeighsTheEarlierOnesDownByAQuarter() {
        learn(85, 85, 55, 85, 25);

        assertThat(model.secondsToFall(8, 5)).hasValue(((2 + 1) * 0.75 + 1) / (2 * 0.75 + 1));
    }

    @Test
    void theRestingLevelLeavesOutTheTopFifth() {
        learn(5, 95, 15, 5, 25, 15, 85, 5, 25, 25);

        assertThat(model.restingLevel()).isCloseTo((3 * 0.05 + 2 * 0.15 + 3 * 0.25) / 8, within(0.001));
    }

    @Test
    void aFallInSecondsThatWereNotSeenTeachesNothing() {
        learn(85, 85);
        model.skipGap();
        learn(5);

        assertThat(model.secondsToFall(8, 0)).isEmpty();
    }

    @Test
    void aPredictionThatIsMoreThanTenSecondsOffCorrectsItsEntry() {
        learn(85, 85, 85, 85, 85, 5);
        BurstPrediction three = new BurstPrediction(model.secondsToFall(8, 0).orElseThrow(), model, 8, 0);

        three.correct(13);
        assertThat(model.secondsToFall(8, 0)).hasValue(3);
        three.correct(30);
        assertThat(model.secondsToFall(8, 0)).hasValue((3 + 2 * 30) / 3.0);
        assertThat(model.secondsToFall(8, 1)).as("another entry").hasValue(3);
    }

    private void learn(int... percents) {
        IntStream.of(percents).forEach(percent -> model.learn(percent / 100.0));
    }
}
