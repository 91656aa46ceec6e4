package org.ciranda.internal.wire;

import static java.lang.invoke.MethodType.methodType;

import com.google.common.base.Throwables;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;

/** A record's form as two method handles, which the JIT turns into the code that one would write by hand. */
record CompiledRecordCodec(MethodHandle writer, MethodHandle reader) implements WireCodec {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    static CompiledRecordCodec of(Constructor<?> constructor, Field[] fields, WireCodec[] forms) {
        try {
            MethodHandle writer = MethodHandles.empty(methodType(void.class, WireWriter.class, Object.class));
            MethodHandle[] readers = new MethodHandle[fields.length];
            for (int i = fields.length - 1; i >= 0; i--) {
                Class<?> type = fields[i].getType();
                MethodHandle getter = LOOKUP.unreflectGetter(fields[i]).asType(methodType(type, Object.class));
                writer = MethodHandles.foldArguments(
                        writer, MethodHandles.filterArguments(writerOf(type, forms[i]), 1, getter));
                readers[i] = readerOf(type, forms[i]);
            }
            // Filters run from left to right, and each gets the one reader.
            MethodHandle reader = MethodHandles.filterArguments(LOOKUP.unreflectConstructor(constructor), 0, readers);
            reader = reader.asType(reader.type().changeReturnType(Object.class));
            return new CompiledRecordCodec(
                    writer,
                    MethodHandles.permuteArguments(
                            reader, methodType(Object.class, WireReader.class), new int[fields.length]));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @Override
    public void write(WireWriter out, Object value) {
        try {
            writer.invokeExact(out, value);
        } catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @Override
    public Object read(WireReader in) {
        try {
            return reader.invokeExact(in);
        } catch (IllegalArgumentException e) {
            throw new MalformedException("a record is not valid", e);
        } catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static MethodHandle writerOf(Class<?> type, WireCodec form) throws ReflectiveOperationException {
        MethodHandle writer = type == long.class || type == int.class
                ? LOOKUP.findVirtual(WireWriter.class, "varint", methodType(void.class, long.class))
                : LOOKUP.bind(form, "write", methodType(void.class, WireWriter.class, Object.class));
        return writer.asType(methodType(void.class, WireWriter.class, type));
    }

    private static MethodHandle readerOf(Class<?> type, WireCodec form) throws ReflectiveOperationException {
        if (type == long.class || type == int.class) {
            return LOOKUP.findVirtual(WireReader.class, type == long.class ? "varint" : "integer", methodType(type));
        }
        return LOOKUP.bind(form, "read", methodType(Object.class, WireReader.class))
                .asType(methodType(type, WireReader.class));
    }
}
