package org.ciranda.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Primitives;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;

/** The values that all others are made of. */
enum ScalarCodec implements WireCodec {
    BOOLEAN(Boolean.class),
    INT(Integer.class),
    LONG(Long.class),
    DOUBLE(Double.class),
    STRING(String.class),
    BYTES(Bytes.class),
    ID(Id.class);

    private final Class<?> type;

    ScalarCodec(Class<?> type) {
        this.type = type;
    }

    static Optional<WireCodec> of(Class<?> type) {
        for (ScalarCodec scalar : values()) {
            if (scalar.type == Primitives.wrap(type)) {
                return Optional.of(scalar);
            }
        }
        return Optional.empty();
    }

    @Override
    public void write(WireWriter out, Object value) {
        switch (this) {
            case BOOLEAN -> out.varint((Boolean) value ? 1 : 0);
            case INT -> out.varint((Integer) value);
            case LONG -> out.varint((Long) value);
            case DOUBLE -> out.room(Double.BYTES).putDouble((Double) value);
            case STRING -> out.bytes(((String) value).getBytes(UTF_8));
            case BYTES -> out.bytes(((Bytes) value).array());
            case ID -> {
                Id id = (Id) value;
                out.room(Id.BITS / Byte.SIZE)
                        .putLong(id.high())
                        .putLong(id.middle())
                        .putInt(id.low());
            }
        }
    }

    @Override
    public Object read(WireReader in) {
        return switch (this) {
            case BOOLEAN -> in.between(0, 1) == 1;
            case INT -> in.integer();
            case LONG -> in.varint();
            case DOUBLE -> in.buffer().getDouble();
            case STRING -> text(in.bytes());
            case BYTES -> Bytes.wrap(in.bytes());
            case ID ->
                new Id(in.buffer().getLong(), in.buffer().getLong(), in.buffer().getInt());
        };
    }

    private static String text(byte[] bytes) {
        return bytes.length == 0 ? "" : new String(bytes, UTF_8);
    }
}
