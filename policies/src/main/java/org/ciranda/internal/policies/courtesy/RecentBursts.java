package org.ciranda.internal.policies.courtesy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The lengths of the machine's last bursts, the program that led each, and the share of time between bursts. */
final class RecentBursts {
    private static final int MAX_BURSTS = 32;
    private static final double HOUR_SECONDS = 3600;
    private static final double MIN_CALM_SHARE = 0.2;

    /** The paper's typical burst, for a machine of which nothing is known. */
    private static final long TYPICAL_SECONDS = 15;

    private record PastBurst(String leadingProgram, long seconds) {}

    private final Deque<PastBurst> bursts = new ArrayDeque<>();
    private double calmShare = 1;

    /** Records some seconds of a burst, and some calm seconds after them. */
    void recordElapsed(long busy, long calm) {
        calmShare *= StrictMath.exp((double) -busy / HOUR_SECONDS);
        calmShare = 1 - (1 - calmShare) * StrictMath.exp((double) -calm / HOUR_SECONDS);
    }

    /** Returns the share of calm time in about the last hour before the present burst. */
    double calmShare() {
        return Math.max(MIN_CALM_SHARE, calmShare);
    }

    void add(String leader, long seconds) {
        bursts.addLast(new PastBurst(leader, seconds));
        if (bursts.size() > MAX_BURSTS) {
            bursts.removeFirst();
        }
    }

    /** Estimates the time until the burst ends, from the past bursts that this program led. */
    OptionalDouble secondsLeft(String leader, long age) {
        return secondsLeft(bursts.stream().filter(burst -> burst.leadingProgram.equals(leader)), age);
    }

    /**
     * Estimates the time until the burst ends, from all past bursts. A burst that has outlasted them all is expected to
     * last as long again, so a task waits at most about as long as its move would take.
     */
    double secondsLeft(long age) {
        return secondsLeft(bursts.stream(), age)
                .orElse((double) (bursts.isEmpty() ? Math.max(age, TYPICAL_SECONDS - age) : age));
    }

    /**
     * Uses the median of the bursts that reached this age. With a mean, one long burst would make the node move its
     * tasks at each of the next thirty.
     */
    private static OptionalDouble secondsLeft(Stream<PastBurst> like, long age) {
        long[] longer = like.mapToLong(PastBurst::seconds)
                .filter(length -> length >= age)
                .sorted()
                .toArray();
        return longer.length == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of((double) (longer[longer.length / 2] + 1 - age));
    }

    void write(DataOutput out) throws IOException {
        out.writeFloat((float) calmShare);
        out.writeByte(bursts.size());
        for (PastBurst burst : bursts) {
            out.writeUTF(burst.leadingProgram);
            out.writeLong(burst.seconds);
        }
    }

    void read(DataInput in) throws IOException {
        calmShare = in.readFloat();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            add(in.readUTF(), in.readLong());
        }
    }
}
