package org.ciranda.internal.policies.courtesy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * Learns how one program uses one resource. Use is divided into ten bands. The model holds the program's resting level,
 * and the paper's table R: how long use takes to fall from each band to each lower one. Recent samples weigh more.
 */
final class ProgramUsageModel {
    private static final int BANDS = 10;

    /** An entry's weight is multiplied by this each time that the program's use falls again. */
    private static final double DECAY_PER_FALL = 0.75;

    /** The resting level is that of about the last hour. */
    private static final double DECAY_PER_SECOND = 1 - 1.0 / 3600;

    private static final double RESTING_QUANTILE = 0.8;

    /** A mean of which older values weigh less. */
    private static final class DecayingMean {
        double value;
        double weight;

        void add(double sum, double count) {
            value = (value * weight + sum) / (weight + count);
            weight += count;
        }

        void write(DataOutput out) throws IOException {
            out.writeFloat((float) value);
            out.writeFloat((float) weight);
        }

        void read(DataInput in) throws IOException {
            value = in.readFloat();
            weight = in.readFloat();
        }
    }

    /** One entry of R, and the samples in its upper band that still wait for the fall. */
    private static final class FallTime {
        final DecayingMean seconds = new DecayingMean();
        long waiting;
        long waited;

        void advanceOneSecond(boolean fallen) {
            waited += waiting;
            if (fallen && waiting > 0) {
                seconds.weight *= DECAY_PER_FALL;
                seconds.add((double) waited, (double) waiting);
                clearWaiting();
            }
        }

        void clearWaiting() {
            waiting = 0;
            waited = 0;
        }
    }

    /** From each band to each lower one. */
    private final FallTime[][] falls = new FallTime[BANDS][];

    /** The samples in each band. */
    private final DecayingMean[] levels = new DecayingMean[BANDS];

    ProgramUsageModel() {
        for (int band = 0; band < BANDS; band++) {
            levels[band] = new DecayingMean();
            falls[band] = new FallTime[band];
            Arrays.setAll(falls[band], unused -> new FallTime());
        }
    }

    /** From 0, for under 10%, to 9. */
    static int band(double use) {
        // Without the nudge, 0.7 - 0.2 would be in band 4.
        return Math.max(0, Math.min(BANDS - 1, (int) (use * BANDS + 1e-9)));
    }

    /** Records the next second's use. */
    void learn(double use) {
        int now = band(use);
        for (int from = 0; from < BANDS; from++) {
            levels[from].weight *= DECAY_PER_SECOND;
            for (int to = 0; to < from; to++) {
                falls[from][to].advanceOneSecond(now <= to);
            }
        }
        levels[now].add(use, 1);
        for (FallTime fall : falls[now]) {
            fall.waiting++;
        }
    }

    /**
     * Drops the samples that wait for a fall, since the fall may have happened during seconds that were not sampled.
     */
    void skipGap() {
        Arrays.stream(falls).flatMap(Arrays::stream).forEach(FallTime::clearWaiting);
    }

    /** R: the mean time from a sample in one band to the first later one in a lower band or below it. */
    OptionalDouble secondsToFall(int from, int to) {
        DecayingMean seconds = falls[from][to].seconds;
        return seconds.weight > 0 ? OptionalDouble.of(seconds.value) : OptionalDouble.empty();
    }

    void correct(int from, int to, long actual) {
        DecayingMean seconds = falls[from][to].seconds;
        seconds.value = (seconds.value + 2.0 * (double) actual) / 3;
    }

    /** The mean of the samples without the top fifth. */
    double restingLevel() {
        double wanted = RESTING_QUANTILE
                * Arrays.stream(levels).mapToDouble(level -> level.weight).sum();
        DecayingMean resting = new DecayingMean();
        for (DecayingMean level : levels) {
            double taken = Math.min(level.weight, wanted - resting.weight);
            if (taken > 0) {
                resting.add(level.value * taken, taken);
            }
        }
        return resting.value;
    }

    void write(DataOutput out) throws IOException {
        for (int band = 0; band < BANDS; band++) {
            levels[band].write(out);
            for (FallTime fall : falls[band]) {
                fall.seconds.write(out);
            }
        }
    }

    void read(DataInput in) throws IOException {
        for (int band = 0; band < BANDS; band++) {
            levels[band].read(in);
            for (FallTime fall : falls[band]) {
                fall.seconds.read(in);
            }
        }
    }
}
