package org.ciranda.policies.courtesy;

import java.time.Duration;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.Sample;

/**
 * Waits a burst out, unless it is expected to last longer than a move would (Gomes 2009). The {@link Predictor} is asked
 * once, when the node begins to yield. Where it has no answer, or the burst outlives it, {@link RecentBursts} has one.
 */
public final class Burst implements CourtesyPolicy {
    /** A sample of this length is no longer a late second, but a gap in the series. */
    private static final Duration GAP = Duration.ofSeconds(5);

    private Predictor predictor = new Predictor();
    private RecentBursts recent = new RecentBursts();

    /** The seconds that the present burst has lasted, or 0. */
    private long age;

    /** Whether it is known to the second when that burst began. */
    private boolean seenToBegin;

    private Optional<Prediction> prediction = Optional.empty();
    private long predictedAt;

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
            predictor.skip();
        } else {
            predictor.learn(sample);
        }
        if (!sample.isBurst(need)) {
            calm(sample);
            return false;
        }
        seenToBegin = age == 0 ? !gap : seenToBegin;
        age += gap ? sample.length().toSeconds() : 1;
        if (age == 2) {
            prediction = predictor.predict(sample, need);
            predictedAt = age;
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
        return isPredicted() ? predictedLeft() : recent.secondsLeft(age);
    }

    /** Whether {@link #secondsLeft} comes from the habits of the burst's programs, and not the whole machine's. */
    public boolean isPredicted() {
        return predictedLeft() > 0;
    }

    @Override
    public Bytes learned() {
        return new Lessons(predictor, recent).toBytes();
    }

    /** @throws IllegalArgumentException if the bytes are damaged or of a newer version. Nothing is taken up then */
    @Override
    public void recall(Bytes learned) {
        if (!learned.isEmpty()) {
            Lessons lessons = Lessons.of(learned);
            predictor = lessons.predictor();
            recent = lessons.recent();
        }
    }

    private double predictedLeft() {
        return prediction
                .map(made -> made.seconds() - (double) (age - predictedAt))
                .orElse(0.0);
    }

    private void calm(Sample sample) {
        // A node watches a long burst less and less closely, and must still learn that such bursts happen.
        if (seenToBegin && age > Math.max(1, sample.length().toSeconds())) {
            recent.add(age);
            prediction.ifPresent(made -> made.correct(age + 1 - predictedAt));
        }
        recent.passed(age, Math.max(1, sample.length().toSeconds()));
        predictor.calm(sample);
        prediction = Optional.empty();
        age = 0;
    }
}
