package org.ciranda.internal.policies.courtesy;

import java.time.Duration;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.Sample;

/**
 * Waits a burst out, unless it is expected to last longer than a move would (Gomes 2009). The {@link BurstPredictor} is asked
 * once, when the node begins to yield. Its table averages over every second of a burst, and so gives about half
 * of one that has just begun: {@link RecentBursts} may lengthen its answer, and always has one where it has none.
 */
public final class BurstCourtesyPolicy implements CourtesyPolicy {
    /** A sample of this length is no longer a late second, but a gap in the series. */
    private static final Duration GAP = Duration.ofSeconds(5);

    private BurstPredictor predictor = new BurstPredictor();
    private RecentBursts recent = new RecentBursts();

    /** The seconds that the present burst has lasted, or 0. */
    private long age;

    /** Whether it is known to the second when that burst began. */
    private boolean startWasSeen;

    private Optional<BurstPrediction> prediction = Optional.empty();
    private long predictedAt;
    private String leadingProgram = "";

    @Override
    public String name() {
        return "burst";
    }

    @Override
    public String description() {
        return "pauses tasks through the owner's short bursts, and moves them when one should outlast the move";
    }

    @Override
    public boolean yields(Sample sample, Sample.Share need) {
        boolean gap = sample.length().compareTo(GAP) >= 0;
        if (gap) {
            predictor.skipGap();
        } else {
            predictor.learn(sample);
        }
        if (!sample.isBurst(need)) {
            endBurst(sample);
            return false;
        }
        startWasSeen = age == 0 ? !gap : startWasSeen;
        age += gap ? sample.length().toSeconds() : 1;
        if (age == 2) {
            prediction = predictor.predict(sample, need);
            predictedAt = age;
            leadingProgram = predictor.leadingProgram(sample, need);
        }
        return age > 1;
    }

    /** Lost work is redone between the bursts of another owner, who is taken to be as busy as this one. */
    @Override
    public boolean moves(Duration cost, boolean room) {
        return room && secondsLeft() * 1000 > (double) cost.toMillis() / recent.calmShare();
    }

    /** While the node yields: the time that it expects from the last sample to the first calm one. */
    public double secondsLeft() {
        double left = Math.max(
                predictedSecondsLeft(), recent.secondsLeft(leadingProgram, age).orElse(0));
        return left > 0 ? left : recent.secondsLeft(age);
    }

    /** What the published predictor alone expects; 0 if it has no answer, or the burst has outlived that. */
    public double predictedSecondsLeft() {
        return prediction
                .map(made -> Math.max(0, made.seconds() - (double) (age - predictedAt)))
                .orElse(0.0);
    }

    @Override
    public Bytes learned() {
        return new LearnedBurstState(predictor, recent).toBytes();
    }

    /** @throws IllegalArgumentException if the bytes are damaged or of a newer version. Nothing is taken up then */
    @Override
    public void recall(Bytes learned) {
        if (!learned.isEmpty()) {
            LearnedBurstState state = LearnedBurstState.of(learned);
            predictor = state.predictor();
            recent = state.recent();
        }
    }

    private void endBurst(Sample sample) {
        // A node watches a long burst less and less closely, and must still learn that such bursts happen.
        if (startWasSeen && age > Math.max(1, sample.length().toSeconds())) {
            recent.add(leadingProgram, age);
            prediction.ifPresent(made -> made.correct(age + 1 - predictedAt));
        }
        recent.recordElapsed(age, Math.max(1, sample.length().toSeconds()));
        predictor.setBaseline(sample);
        prediction = Optional.empty();
        leadingProgram = "";
        age = 0;
    }
}
