package org.ciranda.internal.policies.courtesy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** How long the whole machine's last bursts were, which program led each, and how much time they left. */
final class RecentBursts {
    private static final int MAX_BURSTS = 32;
    private static final double HOUR_SECONDS = 3600;
    private static final double MIN_CALM_SHARE = 0.2;

    /** The paper's typical burst, for a machine of which nothing is known. */
    private static final long TYPICAL_SECONDS = 15;

    private record PastBurst(String leadingProgram, long seconds) {}

    private final Deque<PastBurst> bursts = new ArrayDeque<>();
    private double calmShare = 1;

    /** Hears of some seconds in a burst, and some calm ones after them. */
    void recordElapsed(long busy, long calm) {
        calmShare *= StrictMath.exp((double) -busy / HOUR_SECONDS);
        calmShare = 1 - (1 - calmShare) * StrictMath.exp((double) -calm / HOUR_SECONDS);
    }

    /** Of about the last hour before the present burst. */
    double calmShare() {
        return Math.max(MIN_CALM_SHARE, calmShare);
    }

    void add(String leader, long seconds) {
        bursts.addLast(new PastBurst(leader, seconds));
        if (bursts.size() > MAX_BURSTS) {
            bursts.removeFirst();
        }
    }

    /** The time to the first calm sample, going by the bursts that one program has led. */
    OptionalDouble secondsLeft(String leader, long age) {
        return secondsLeft(bursts.stream().filter(burst -> burst.leadingProgram.equals(leader)), age);
    }

    /**
     * The same, going by all. A burst that has outlived them is expected to last as long again, so that a task waits at most
     * about as long as its move would take.
     */
    double secondsLeft(long age) {
        return secondsLeft(bursts.stream(), age)
                .orElse((double) (bursts.isEmpty() ? Math.max(age, TYPICAL_SECONDS - age) : age));
    }

    /**
     * Of those that reached this age, the median, or the longer of two. With a mean, one long
     * burst would have the node run from the next thirty.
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
