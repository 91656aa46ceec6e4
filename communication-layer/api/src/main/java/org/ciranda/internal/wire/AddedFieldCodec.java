package org.ciranda.internal.wire;

import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.comm.Bytes;

/** An {@link Added} field of a record: its number, its length and its value; or nothing, if it has the value that means "absent". */
record AddedFieldCodec(int number, WireCodec codec, Object absent) implements WireCodec {
    private static final Map<Class<?>, Object> ABSENT = Map.of(
            boolean.class,
            false,
            int.class,
            0,
            long.class,
            0L,
            double.class,
            0.0,
            String.class,
            "",
            Bytes.class,
            Bytes.EMPTY,
            List.class,
            List.of(),
            Optional.class,
            Optional.empty());

    static AddedFieldCodec of(int number, RecordComponent component) {
        Object absent = ABSENT.get(component.getType());
        if (absent == null) {
            throw new IllegalArgumentException(
                    component + " was added, so it needs a value for when it is absent: make it Optional");
        }
        return new AddedFieldCodec(number, WireCodec.of(component.getGenericType()), absent);
    }

    @Override
    public void write(WireWriter out, Object value) {
        if (!absent.equals(value)) {
            out.addedField(number, codec, value);
        }
    }

    @Override
    public Object read(WireReader in) {
        return in.findAddedField(number) ? in.addedField(codec) : absent;
    }
}
