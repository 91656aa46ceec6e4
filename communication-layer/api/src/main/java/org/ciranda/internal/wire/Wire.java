package org.ciranda.internal.wire;

import java.nio.ByteBuffer;
import org.ciranda.comm.Tag;

/**
 * Gives every record a binary form: its components in order, with no names and no padding.
 *
 * <p>A component is a boolean, an {@code int} or {@code long} (zig-zag varint), a {@code double}, an {@code Id} (20
 * bytes), a string or {@code Bytes} (length first), an enum (its ordinal), a {@code List} (count first), an {@code
 * Optional}, a record, or a sealed interface of records ({@link #tag} first). The reader names the type, never the
 * bytes, so they cannot make it load a class. Thread-safe.
 */
public final class Wire {
    private static final ClassValue<Integer> TAGS = new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
            Tag tag = type.getAnnotation(Tag.class);
            return tag != null ? tag.value() : type.getSimpleName().hashCode();
        }
    };

    private Wire() {}

    public static byte[] encode(Record value) {
        return new WireWriter().write(value).toArray();
    }

    /** @throws MalformedException unless the bytes are exactly one such value */
    public static <T> T decode(byte[] bytes, Class<T> type) {
        return new WireReader(ByteBuffer.wrap(bytes)).readLast(type);
    }

    /** The number that stands for a record where several may come. See {@link Tag}. */
    public static int tag(Class<?> type) {
        return TAGS.get(type);
    }
}
