package org.ciranda.policies.courtesy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** How long the whole machine's last bursts were, whichever programs made them, and how much time they left. */
final class RecentBursts {
    private static final int MOST = 32;
    private static final double HOUR = 3600;
    private static final double LEAST_CALM = 0.2;

    /** The paper's typical burst, for a machine of which nothing is known. */
    private static final long TYPICAL_SECONDS = 15;

    private final Deque<Long> lengths = new ArrayDeque<>();
    private double calmShare = 1;

    /** Hears of some seconds in a burst, and some calm ones after them. */
    void passed(long busy, long calm) {
        calmShare *= StrictMath.exp((double) -busy / HOUR);
        calmShare = 1 - (1 - calmShare) * StrictMath.exp((double) -calm / HOUR);
    }

    /** Of about the last hour before the present burst. */
    double calmShare() {
        return Math.max(LEAST_CALM, calmShare);
    }

    void add(long seconds) {
        lengths.addLast(seconds);
        if (lengths.size() > MOST) {
            lengths.removeFirst();
        }
    }

    /**
     * The time to the first calm sample: the median among the bursts that reached this age, since with a mean one long
     * burst would have the node run from the next thirty. A burst that has outlived them all is expected to last as long
     * again, so that a task waits at most about as long as its move would take.
     */
    double secondsLeft(long age) {
        if (lengths.isEmpty()) {
            return (double) Math.max(age, TYPICAL_SECONDS - age);
        }
        List<Long> longer =
                lengths.stream().filter(length -> length >= age).sorted().toList();
        return (double) (longer.isEmpty() ? age : longer.get(longer.size() / 2) + 1 - age);
    }

    void write(DataOutput out) throws IOException {
        out.writeFloat((float) calmShare);
        out.writeByte(lengths.size());
        for (long length : lengths) {
            out.writeLong(length);
        }
    }

    void read(DataInput in) throws IOException {
        calmShare = in.readFloat();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            add(in.readLong());
        }
    }
}
