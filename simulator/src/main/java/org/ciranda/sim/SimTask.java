package org.ciranda.sim;

import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.wire.Wire;

/**
 * The input of a simulated task. Its result is {@link #expected}.
 *
 * @param micros how long it takes on a machine of speed 1
 * @param checkpointMicros how much work it does between checkpoints; 0 for none
 * @param padding makes the input, and so the messages, larger
 * @param data the blobs and refs that it reads and makes
 */
public record SimTask(long seed, long micros, Kind kind, long checkpointMicros, Bytes padding, Data data) {
    /**
     * @param inputBytes the size of its input's blob; 0 for none
     * @param resultBytes the same for its result and its checkpoints
     * @param refs the numbers that these stand for are added to its result
     * @param depth how many generations of tasks it spawns. Each task spawns two: it waits for one, and returns the ref to the other
     */
    public record Data(long inputBytes, long resultBytes, List<RefId> refs, int depth) {
        static final Data NONE = new Data(0, 0, List.of(), 0);
    }

    /** What it does at its end. */
    public enum Kind {
        SOUND,
        THROWS,
        /** Takes its worker process down. */
        POISON
    }

    /** Numbers are never negative, so that none is encoded with an envelope's first byte. */
    static final long NUMBER_MASK = (1L << 48) - 1;

    private record Value(long value) {}

    private record Input(boolean tag, SimTask task) {}

    public SimTask(long seed, long micros, Kind kind, long checkpointMicros, Bytes padding) {
        this(seed, micros, kind, checkpointMicros, padding, Data.NONE);
    }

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
        return new SimTask(seed, micros, other, checkpointMicros, padding, data);
    }

    public SimTask checkpointing(Duration every) {
        return new SimTask(seed, micros, kind, every.toNanos() / 1_000, padding, data);
    }

    public SimTask padded(int bytes) {
        return new SimTask(seed, micros, kind, checkpointMicros, Bytes.wrap(new byte[bytes]), data);
    }

    public SimTask withBlobs(long inputBytes, long resultBytes) {
        return with(new Data(inputBytes, resultBytes, data.refs, data.depth));
    }

    public SimTask needing(List<RefId> refs) {
        return with(new Data(data.inputBytes, data.resultBytes, refs, data.depth));
    }

    public SimTask spawning(int depth) {
        return with(new Data(data.inputBytes, data.resultBytes, data.refs, depth));
    }

    /** Of a task that has no refs and spawns none. */
    public Bytes expected() {
        return encode(own());
    }

    /** The number that a ref to it stands for, given those of its own refs. */
    public long expectedNumber(ToLongFunction<RefId> numbers) {
        return (own()
                        + data.refs.stream().mapToLong(numbers).sum()
                        + children().stream()
                                .mapToLong(child -> child.expectedNumber(numbers))
                                .sum())
                & NUMBER_MASK;
    }

    /** What it adds to its result by itself. */
    long own() {
        return (seed * 0x9E3779B97F4A7C15L) >>> 32;
    }

    List<SimTask> children() {
        Data theirs = new Data(0, data.resultBytes, data.refs, data.depth - 1);
        return data.depth == 0
                ? List.of()
                : List.of(
                        new SimTask(2 * seed + 1, micros, Kind.SOUND, 0, Bytes.EMPTY, theirs),
                        new SimTask(2 * seed + 2, micros, Kind.SOUND, 0, Bytes.EMPTY, theirs));
    }

    /** As an input, with a first byte that is not an envelope's. */
    public Bytes toPlainValue() {
        return Bytes.wrap(Wire.encode(new Input(false, this)));
    }

    static SimTask from(Bytes input) {
        return Wire.decode(Envelope.of(input).tail().array(), Input.class).task;
    }

    private SimTask with(Data other) {
        return new SimTask(seed, micros, kind, checkpointMicros, padding, other);
    }

    static Bytes encode(long value) {
        return Bytes.wrap(Wire.encode(new Value(value)));
    }

    static long decode(Bytes bytes) {
        return Wire.decode(Envelope.of(bytes).tail().array(), Value.class).value;
    }
}
