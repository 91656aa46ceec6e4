package org.ciranda.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.ciranda.comm.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Turns inputs, results and checkpoints into bytes and back: a tag, then the value. Numbers, strings and arrays take a
 * fast path, a class with a {@link JobFunction.CustomCodec} takes that, and all else takes {@code java.io}. Thread-safe.
 */
public final class ValueCodec {
    private static final byte NULL = 0;
    private static final byte LONG = 1;
    private static final byte INT = 2;
    private static final byte DOUBLE = 3;
    private static final byte STRING = 4;
    private static final byte BYTES = 5;
    private static final byte INTS = 6;
    private static final byte LONGS = 7;
    private static final byte DOUBLES = 8;
    private static final byte CUSTOM = 9;
    private static final byte SERIALIZED = 10;

    /** UTF-8 cannot represent an unpaired surrogate, so strings with surrogates are serialized instead. */
    private static final CharMatcher SURROGATES = CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_SURROGATE);

    private final ClassLoader loader;
    private final List<JobFunction.CustomCodec> customCodecs;
    private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();

    public ValueCodec(ClassLoader loader, List<JobFunction.CustomCodec> customCodecs) {
        this.loader = loader;
        this.customCodecs = customCodecs;
    }

    /** @throws IOException whose message says why the value cannot be sent, and calls the value "it" */
    public Bytes encode(@Nullable Object value, int limit) throws IOException {
        try {
            return Bytes.wrap(write(value, limit));
        } catch (NotSerializableException e) {
            throw new IOException(e.getMessage() + " is not Serializable", e);
        } catch (RuntimeException | StackOverflowError e) {
            throw new IOException(
                    "serializing a " + requireNonNull(value).getClass().getName() + " threw " + e, e);
        }
    }

    public @Nullable Object decode(Bytes bytes) throws IOException {
        return decode(bytes, null);
    }

    /**
     * Decodes what an untrusted site has sent, through a filter.
     *
     * @param origin see {@link org.ciranda.internal.protocol.JobCode#origin}
     */
    public @Nullable Object decodeGuests(Bytes bytes, String origin) throws IOException {
        GuestResultFilter filter =
                bytes.isEmpty() || bytes.array()[0] != SERIALIZED ? null : new GuestResultFilter(origin, bytes.size());
        try {
            return decode(bytes, filter);
        } catch (IOException e) {
            throw filter == null || filter.refusal().isEmpty()
                    ? e
                    : new IOException("it comes from a guest, and " + filter.refusal(), e);
        }
    }

    private @Nullable Object decode(Bytes bytes, @Nullable GuestResultFilter filter) throws IOException {
        try {
            return read(bytes.array(), filter);
        } catch (ClassNotFoundException e) {
            throw new IOException("the class " + e.getMessage() + " is missing", e);
        } catch (RuntimeException | StackOverflowError | LinkageError e) {
            throw new IOException("deserializing threw " + e, e);
        }
    }

    private byte[] write(@Nullable Object value, int limit) throws IOException {
        if (value == null) {
            return new byte[] {NULL};
        } else if (value instanceof Long number) {
            return ByteBuffer.wrap(allocate(LONG, Long.BYTES, limit))
                    .putLong(1, number)
                    .array();
        } else if (value instanceof Integer number) {
            return ByteBuffer.wrap(allocate(INT, Integer.BYTES, limit))
                    .putInt(1, number)
                    .array();
        } else if (value instanceof Double number) {
            return ByteBuffer.wrap(allocate(DOUBLE, Double.BYTES, limit))
                    .putDouble(1, number)
                    .array();
        } else if (value instanceof String text && !SURROGATES.matchesAnyOf(text)) {
            return tagged(STRING, text.getBytes(UTF_8), limit);
        } else if (value instanceof byte[] array) {
            return tagged(BYTES, array, limit);
        } else if (value instanceof int[] array) {
            byte[] bytes = allocate(INTS, (long) array.length * Integer.BYTES, limit);
            body(bytes).asIntBuffer().put(array);
            return bytes;
        } else if (value instanceof long[] array) {
            byte[] bytes = allocate(LONGS, (long) array.length * Long.BYTES, limit);
            body(bytes).asLongBuffer().put(array);
            return bytes;
        } else if (value instanceof double[] array) {
            byte[] bytes = allocate(DOUBLES, (long) array.length * Double.BYTES, limit);
            body(bytes).asDoubleBuffer().put(array);
            return bytes;
        }
        for (JobFunction.CustomCodec customCodec : customCodecs) {
            if (customCodec.type().isInstance(value)) {
                byte[] coded = customCodec.encode(value);
                byte[] bytes = allocate(CUSTOM, (long) Integer.BYTES + coded.length, limit);
                body(bytes).putInt(customCodec.type().getName().hashCode()).put(coded);
                return bytes;
            }
        }
        return serialize(value, limit);
    }

    private @Nullable Object read(byte[] bytes, @Nullable GuestResultFilter filter)
            throws IOException, ClassNotFoundException {
        ByteBuffer body = body(bytes);
        return switch (bytes[0]) {
            case NULL -> null;
            case LONG -> body.getLong();
            case INT -> body.getInt();
            case DOUBLE -> body.getDouble();
            case STRING -> new String(bytes, 1, bytes.length - 1, UTF_8);
            case BYTES -> Arrays.copyOfRange(bytes, 1, bytes.length);
            case INTS ->
                IntBuffer.allocate(body.remaining() / Integer.BYTES)
                        .put(body.asIntBuffer())
                        .array();
            case LONGS ->
                LongBuffer.allocate(body.remaining() / Long.BYTES)
                        .put(body.asLongBuffer())
                        .array();
            case DOUBLES ->
                DoubleBuffer.allocate(body.remaining() / Double.BYTES)
                        .put(body.asDoubleBuffer())
                        .array();
            case CUSTOM ->
                customCodec(body.getInt()).decode(Arrays.copyOfRange(bytes, 1 + Integer.BYTES, bytes.length));
            case SERIALIZED ->
                new ValueInputStream(new ByteArrayInputStream(bytes, 1, bytes.length - 1), filter).readObject();
            default -> throw new IOException("it is damaged");
        };
    }

    private JobFunction.CustomCodec customCodec(int hash) throws IOException {
        for (JobFunction.CustomCodec customCodec : customCodecs) {
            if (customCodec.type().getName().hashCode() == hash) {
                return customCodec;
            }
        }
        throw new IOException("it was written by a Codec that this grid was not given");
    }

    private static byte[] serialize(Object value, int limit) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(SERIALIZED);
        OutputStream bounded = new FilterOutputStream(bytes) {
            @Override
            public void write(byte[] more, int offset, int length) throws IOException {
                checkSize(bytes.size() - 1L + length, limit);
                bytes.write(more, offset, length);
            }
        };
        try (ObjectOutputStream out = new ObjectOutputStream(bounded)) {
            out.writeObject(value);
        } catch (StreamCorruptedException e) {
            // The stream tries to write its own exception to the output, which fails in the same way.
            throw e.getCause() instanceof IOException cause ? cause : e;
        }
        return bytes.toByteArray();
    }

    private static byte[] tagged(byte tag, byte[] content, int limit) throws IOException {
        byte[] bytes = allocate(tag, content.length, limit);
        body(bytes).put(content);
        return bytes;
    }

    private static byte[] allocate(byte tag, long size, int limit) throws IOException {
        checkSize(size, limit);
        byte[] bytes = new byte[1 + (int) size];
        bytes[0] = tag;
        return bytes;
    }

    private static void checkSize(long size, int limit) throws IOException {
        if (size > limit) {
            throw new IOException("it is larger than the limit of " + (limit >> 20) + " MB");
        }
    }

    private static ByteBuffer body(byte[] bytes) {
        return ByteBuffer.wrap(bytes, 1, bytes.length - 1);
    }

    private final class ValueInputStream extends ObjectInputStream {
        private final @Nullable GuestResultFilter filter;

        ValueInputStream(InputStream in, @Nullable GuestResultFilter filter) throws IOException {
            super(in);
            this.filter = filter;
            if (filter != null) {
                setObjectInputFilter(filter);
                enableResolveObject(true);
            }
        }

        @Override
        protected Object resolveObject(Object object) throws IOException {
            requireNonNull(filter).checkObject(object);
            return object;
        }

        @Override
        protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
            return FormerClassNames.current(super.readClassDescriptor());
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            Class<?> type = classes.get(description.getName());
            if (type == null) {
                try {
                    type = Class.forName(description.getName(), false, loader);
                } catch (ClassNotFoundException e) {
                    type = super.resolveClass(description);
                }
                classes.put(description.getName(), type);
            }
            return type;
        }
    }
}
