package org.ciranda.comm.wire;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How values of one type are written and read. */
interface Form {
    ClassValue<Form> FORMS = new ClassValue<>() {
        @Override
        protected Form computeValue(Class<?> type) {
            if (type.isEnum()) {
                return new EnumForm(List.of(type.getEnumConstants()));
            }
            if (type.isSealed()) {
                return new SealedForm(Stream.of(type.getPermittedSubclasses())
                        .collect(Collectors.toUnmodifiableMap(Wire::tag, Form::of)));
            }
            return Scalar.of(type).orElseGet(() -> new RecordForm(type));
        }
    };

    void write(WireWriter out, Object value);

    Object read(WireReader in);

    static Form of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Form element = of(generic.getActualTypeArguments()[0]);
            return generic.getRawType() == Optional.class ? new OptionalForm(element) : new ListForm(element);
        }
        return FORMS.get((Class<?>) type);
    }

    record EnumForm(List<?> constants) implements Form {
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

    record ListForm(Form element) implements Form {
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

    record OptionalForm(Form element) implements Form {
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

    record SealedForm(Map<Integer, Form> cases) implements Form {
        @Override
        public void write(WireWriter out, Object value) {
            out.room(Integer.BYTES).putInt(Wire.tag(value.getClass()));
            out.write(value);
        }

        @Override
        public Object read(WireReader in) {
            Form form = cases.get(in.buffer().getInt());
            if (form == null) {
                throw new MalformedException("a tag is unknown");
            }
            return form.read(in);
        }
    }
}
