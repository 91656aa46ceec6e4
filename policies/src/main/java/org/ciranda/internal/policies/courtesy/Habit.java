package org.ciranda.internal.policies.courtesy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalDouble;

/** How one program uses one resource: the paper's table R, and its resting level. Both favour what is recent. */
final class Habit {
    private static final int BANDS = 10;

    /** What is left of an entry's weight each time that the program falls again. */
    private static final double KEPT_AT_A_FALL = 0.75;

    /** The resting level is that of about the last hour. */
    private static final double KEPT_EACH_SECOND = 1 - 1.0 / 3600;

    private static final double RESTING_PART = 0.8;

    /** A mean of which older values weigh less. */
    private static final class Mean {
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
    private static final class Fall {
        final Mean seconds = new Mean();
        long waiting;
        long waited;

        void pass(boolean fallen) {
            waited += waiting;
            if (fallen && waiting > 0) {
                seconds.weight *= KEPT_AT_A_FALL;
                seconds.add((double) waited, (double) waiting);
                forget();
            }
        }

        void forget() {
            waiting = 0;
            waited = 0;
        }
    }

    /** From each band to each lower one. */
    private final Fall[][] falls = new Fall[BANDS][];

    /** The samples in each band. */
    private final Mean[] levels = new Mean[BANDS];

    Habit() {
        for (int band = 0; band < BANDS; band++) {
            levels[band] = new Mean();
            falls[band] = new Fall[band];
            Arrays.setAll(falls[band], unused -> new Fall());
        }
    }

    /** From 0, for under 10%, to 9. */
    static int band(double use) {
        // Without the nudge, 0.7 - 0.2 would be in band 4.
        return Math.max(0, Math.min(BANDS - 1, (int) (use * BANDS + 1e-9)));
    }

    /** Hears the next second's use. */
    void learn(double use) {
        int now = band(use);
        for (int from = 0; from < BANDS; from++) {
            levels[from].weight *= KEPT_EACH_SECOND;
            for (int to = 0; to < from; to++) {
                falls[from][to].pass(now <= to);
            }
        }
        levels[now].add(use, 1);
        for (Fall fall : falls[now]) {
            fall.waiting++;
        }
    }

    /** Some seconds were not seen, so nobody knows when the samples that wait saw their fall. */
    void skip() {
        Arrays.stream(falls).flatMap(Arrays::stream).forEach(Fall::forget);
    }

    /** R: the mean time from a sample in one band to the first later one in a lower band or below it. */
    OptionalDouble secondsToFall(int from, int to) {
        Mean seconds = falls[from][to].seconds;
        return seconds.weight > 0 ? OptionalDouble.of(seconds.value) : OptionalDouble.empty();
    }

    void correct(int from, int to, long actual) {
        Mean seconds = falls[from][to].seconds;
        seconds.value = (seconds.value + 2.0 * (double) actual) / 3;
    }

    /** The mean of the samples without the top fifth. */
    double restingLevel() {
        double wanted = RESTING_PART
                * Arrays.stream(levels).mapToDouble(level -> level.weight).sum();
        Mean resting = new Mean();
        for (Mean level : levels) {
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
            for (Fall fall : falls[band]) {
                fall.seconds.write(out);
            }
        }
    }

    void read(DataInput in) throws IOException {
        for (int band = 0; band < BANDS; band++) {
            levels[band].read(in);
            for (Fall fall : falls[band]) {
                fall.seconds.read(in);
            }
        }
    }
}
