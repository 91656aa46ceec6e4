package org.ciranda.internal.wire;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How values of one type are written and read. */
interface WireCodec {
    ClassValue<WireCodec> BY_CLASS = new ClassValue<>() {
        @Override
        protected WireCodec computeValue(Class<?> type) {
            if (type.isEnum()) {
                return new EnumCodec(List.of(type.getEnumConstants()));
            }
            if (type.isSealed()) {
                return new SealedCodec(Stream.of(type.getPermittedSubclasses())
                        .collect(Collectors.toUnmodifiableMap(Wire::tag, WireCodec::of)));
            }
            return ScalarCodec.of(type).orElseGet(() -> new RecordCodec(type));
        }
    };

    void write(WireWriter out, Object value);

    Object read(WireReader in);

    static WireCodec of(Type type) {
        if (type instanceof ParameterizedType generic) {
            WireCodec element = of(generic.getActualTypeArguments()[0]);
            return generic.getRawType() == Optional.class ? new OptionalCodec(element) : new ListCodec(element);
        }
        return BY_CLASS.get((Class<?>) type);
    }

    record EnumCodec(List<?> constants) implements WireCodec {
        @Override
        @SuppressWarnings("EnumOrdinal") // That is the form, and a test holds the order of the constants.
        public void write(WireWriter out, Object value) {
            out.varint(((Enum<?>) value).ordinal());
        }

        @Override
        public Object read(WireReader in) {
            return constants.get(in.between(0, constants.size() - 1));
        }
    }

    record ListCodec(WireCodec element) implements WireCodec {
        @Override
        public void write(WireWriter out, Object value) {
            List<?> list = (List<?>) value;
            out.varint(list.size());
            if (list.isEmpty()) {
                return;
            }
            for (Object each : list) {
                element.write(out, each);
            }
        }

        @Override
        public Object read(WireReader in) {
            int count = in.count();
            if (count == 0) {
                return List.of();
            }
            List<Object> list = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                list.add(element.read(in));
            }
            return list;
        }
    }

    record OptionalCodec(WireCodec element) implements WireCodec {
        @Override
        public void write(WireWriter out, Object value) {
            Optional<?> optional = (Optional<?>) value;
            out.varint(optional.isPresent() ? 1 : 0);
            if (optional.isPresent()) {
                element.write(out, optional.get());
            }
        }

        @Override
        public Object read(WireReader in) {
            return in.between(0, 1) == 1 ? Optional.of(element.read(in)) : Optional.empty();
        }
    }

    record SealedCodec(Map<Integer, WireCodec> cases) implements WireCodec {
        @Override
        public void write(WireWriter out, Object value) {
            out.varint(Wire.tag(value.getClass()));
            out.write(value);
        }

        @Override
        public Object read(WireReader in) {
            int tag = in.integer();
            WireCodec codec = cases.get(tag);
            if (codec == null) {
                throw new MalformedException("the tag " + tag + " is unknown, and may need a newer Ciranda");
            }
            return codec.read(in);
        }
    }
}
