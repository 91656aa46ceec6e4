package org.ciranda.internal.policies.courtesy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ciranda.internal.policies.courtesy.UsageSamples.HALF_THE_CPU;
import static org.ciranda.internal.policies.courtesy.UsageSamples.cpu;
import static org.ciranda.internal.policies.courtesy.UsageSamples.second;

import java.util.Optional;
import java.util.stream.IntStream;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.policy.Sample.Program;
import org.ciranda.task.policy.Sample.Share;
import org.junit.jupiter.api.Test;

class BurstPredictorTest {
    private final BurstPredictor predictor = new BurstPredictor();

    @Test
    void theTargetIsTheBandAtWhichTheExcessVanishes() {
        learn(cpu(95), cpu(75), cpu(55), cpu(35), cpu(15));
        rest(20, cpu(0));

        assertPredicts(predict(cpu(95)), 2, 9, 5);
        assertPredicts(predictor.predict(cpu(95), new Share(0.8, 0)), 4, 9, 2);
    }

    @Test
    void theLargestRiseIsAskedFirst() {
        learn(cpu(45, 35), cpu(45, 0), cpu(45, 0), cpu(0, 0));
        rest(20, cpu(0, 0));
        assertPredicts(predict(cpu(45, 35)), 2, 4, 1);

        rest(1, cpu(45, 0));
        assertPredicts(predict(cpu(45, 35)), 1, 3, 0);
    }

    @Test
    void aProgramFallsToItsRestingLevelAtMostAndTheLongestFallDecides() {
        learn(cpu(55, 45), cpu(25, 45), cpu(25, 45), cpu(25, 45), cpu(25, 45), cpu(25, 45));
        rest(40, cpu(25, 22));
        rest(1, cpu(25, 25));

        // Of the excess of 50, a gives 30 in 1 s. b gives the other 20, in (6 + 5 + 4 + 3 + 2 + 1) / 6 s.
        assertPredicts(predict(cpu(55, 45)), 3.5, 4, 2);
    }

    @Test
    void aProgramBelowItsRestingLevelMayFallFurther() {
        rest(20, cpu(85));
        learn(cpu(65), cpu(5));

        assertPredicts(predict(cpu(65)), 1, 6, 5);
    }

    @Test
    void aProgramInItsTargetBandGivesNoAnswer() {
        learn(cpu(38, 15), cpu(38, 0));
        rest(20, cpu(0, 0));

        // The excess is 7. It would leave a in band 3, but takes b to band 0.
        assertPredicts(predict(cpu(38, 15, 4)), 1, 1, 0);
    }

    @Test
    void isLongIfTheFallWasNeverSeen() {
        learn(cpu(75));
        rest(20, cpu(0));

        assertThat(predict(cpu(75))).isPresent();
        assertThat(predict(cpu(95))).isEmpty();
        assertThat(predict(cpu(0, 95))).isEmpty();
    }

    @Test
    void isLongIfTheExcessStaysWhenAllAreAtRest() {
        learn(cpu(95), cpu(5));
        rest(20, cpu(65));

        assertThat(predict(cpu(95))).isEmpty();
    }

    @Test
    void asksTenProgramsAtMost() {
        learn(cpu(IntStream.range(0, 11).map(i -> 10).toArray()));
        rest(20, cpu());
        Sample eleven = cpu(IntStream.range(0, 11).map(i -> 10).toArray());

        assertThat(predictor.predict(eleven, new Share(0.85, 0))).isPresent();
        assertThat(predictor.predict(eleven, new Share(0.95, 0))).isEmpty();
    }

    @Test
    void memoryHasATableOfItsOwn() {
        Sample both = second(new Program("a", new Share(0.9, 0.9)));
        Sample memory = second(new Program("a", new Share(0, 0.9)));
        learn(both, memory, memory);
        rest(20, cpu(0));

        assertPredicts(predictor.predict(both, new Share(0.5, 0)), 1, 9, 5);
        assertPredicts(predictor.predict(both, new Share(0.5, 0.3)), 2, 9, 7);
    }

    private void learn(Sample... samples) {
        for (Sample sample : samples) {
            predictor.learn(sample);
        }
    }

    private void rest(int seconds, Sample sample) {
        IntStream.range(0, seconds).forEach(unused -> predictor.learn(sample));
        predictor.setBaseline(sample);
    }

    private Optional<BurstPrediction> predict(Sample burst) {
        return predictor.predict(burst, HALF_THE_CPU);
    }

    private static void assertPredicts(Optional<BurstPrediction> prediction, double seconds, int from, int to) {
        assertThat(prediction)
                .get()
                .extracting(BurstPrediction::seconds, BurstPrediction::from, BurstPrediction::to)
                .containsExactly(seconds, from, to);
    }
}
