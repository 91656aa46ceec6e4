package org.ciranda.internal.protocol;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.wire.Wire;
import org.ciranda.internal.wire.WireReader;

/**
 * An encoded value that names blobs or refs. It travels wherever a plain value does, and is told from one by its first byte. So
 * keepers and nodes know what a value needs, without decoding what the user wrote.
 *
 * @param head the plain value is these blobs' bytes, followed by {@code tail}
 * @param arrays large arrays and strings that a lambda captures, each a plain value of its own
 * @param files the bytes of attachments and shared files
 * @param constant for a task of a graph: nothing is run, and the input is the result
 */
public record Envelope(
        List<Blob> head, Bytes tail, List<Blob> arrays, List<Blob> files, List<RefId> refs, boolean constant) {
    public static final Envelope NONE = new Envelope(List.of(), Bytes.EMPTY, List.of(), List.of(), List.of(), false);

    private static final byte TAG = 11;

    public static boolean isOne(Bytes value) {
        return !value.isEmpty() && value.array()[0] == TAG;
    }

    /** A plain value gives an envelope that has only a tail. */
    public static Envelope of(Bytes value) {
        return isOne(value)
                ? new WireReader(ByteBuffer.wrap(value.array(), 1, value.size() - 1)).readLast(Envelope.class)
                : new Envelope(List.of(), value, List.of(), List.of(), List.of(), false);
    }

    public static List<Blob> blobsOf(Bytes value) {
        return isOne(value) ? of(value).blobs() : List.of();
    }

    public static List<RefId> refsOf(Bytes value) {
        return isOne(value) ? of(value).refs : List.of();
    }

    public List<Blob> blobs() {
        return Stream.of(head, arrays, files).flatMap(List::stream).toList();
    }

    /** The blobs that decoding reads. */
    public List<Blob> content() {
        return Stream.concat(head.stream(), arrays.stream()).toList();
    }

    public Envelope asConstant() {
        return new Envelope(head, tail, arrays, files, refs, true);
    }

    /** One that names nothing gives the plain value. */
    public Bytes toBytes() {
        boolean plain = !constant && head.isEmpty() && arrays.isEmpty() && files.isEmpty() && refs.isEmpty();
        return plain
                ? tail
                : Bytes.wrap(com.google.common.primitives.Bytes.concat(new byte[] {TAG}, Wire.encode(this)));
    }
}
