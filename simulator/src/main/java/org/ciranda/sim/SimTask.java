package org.ciranda.sim;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.wire.Wire;

/**
 * The input of a simulated task. Its result is {@link #expected}.
 *
 * @param micros how long it takes on a machine of speed 1
 * @param checkpointMicros how much work it does between checkpoints; 0 for none
 * @param padding makes the input, and so the messages, larger
 */
public record SimTask(long seed, long micros, Kind kind, long checkpointMicros, Bytes padding) {
    /** What it does at its end. */
    public enum Kind {
        SOUND,
        THROWS,
        /** Takes its worker process down. */
        POISON
    }

    private record Value(long value) {}

    public SimTask(long seed, Duration length) {
        this(seed, length.toNanos() / 1_000, Kind.SOUND, 0, Bytes.EMPTY);
    }

    /** Tasks of one length. */
    public static List<SimTask> bag(int count, Duration each) {
        return IntStream.range(0, count)
                .mapToObj(index -> new SimTask(index, each))
                .toList();
    }

    public SimTask of(Kind other) {
        return new SimTask(seed, micros, other, checkpointMicros, padding);
    }

    public SimTask checkpointing(Duration every) {
        return new SimTask(seed, micros, kind, every.toNanos() / 1_000, padding);
    }

    public SimTask padded(int bytes) {
        return new SimTask(seed, micros, kind, checkpointMicros, Bytes.wrap(new byte[bytes]));
    }

    public Bytes expected() {
        return encode((seed * 0x9E3779B97F4A7C15L) >>> 32);
    }

    static Bytes encode(long value) {
        return Bytes.wrap(Wire.encode(new Value(value)));
    }

    static long decode(Bytes bytes) {
        return Wire.decode(bytes.array(), Value.class).value;
    }
}
