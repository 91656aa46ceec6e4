package org.ciranda.internal.wire;

import static java.lang.invoke.MethodType.methodType;

import com.google.common.base.Throwables;
import com.google.common.primitives.Primitives;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.BufferUnderflowException;

/** A record's binary form as two method handles, which the JIT turns into the code that one would write by hand. */
record CompiledRecordCodec(MethodHandle writer, MethodHandle reader) implements WireCodec {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    static CompiledRecordCodec of(Constructor<?> constructor, Field[] fields, WireCodec[] codecs) {
        try {
            MethodHandle writer = MethodHandles.empty(methodType(void.class, WireWriter.class, Object.class));
            MethodHandle[] readers = new MethodHandle[fields.length];
            for (int i = fields.length - 1; i >= 0; i--) {
                Class<?> type = fields[i].getType();
                MethodHandle getter = LOOKUP.unreflectGetter(fields[i]).asType(methodType(type, Object.class));
                writer = MethodHandles.foldArguments(
                        writer, MethodHandles.filterArguments(writerOf(type, codecs[i]), 1, getter));
                readers[i] = readerOf(type, codecs[i]);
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
        } catch (MalformedException | BufferUnderflowException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new MalformedException("a record is not valid", e);
        } catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static boolean isVarint(WireCodec codec) {
        return codec == ScalarCodec.LONG || codec == ScalarCodec.INT;
    }

    private static MethodHandle writerOf(Class<?> type, WireCodec codec) throws ReflectiveOperationException {
        MethodHandle writer = isVarint(codec)
                ? LOOKUP.findVirtual(WireWriter.class, "varint", methodType(void.class, long.class))
                : LOOKUP.bind(codec, "write", methodType(void.class, WireWriter.class, Object.class));
        return writer.asType(methodType(void.class, WireWriter.class, type));
    }

    private static MethodHandle readerOf(Class<?> type, WireCodec codec) throws ReflectiveOperationException {
        if (isVarint(codec)) {
            return LOOKUP.findVirtual(
                            WireReader.class,
                            codec == ScalarCodec.LONG ? "varint" : "integer",
                            methodType(Primitives.unwrap(type)))
                    .asType(methodType(type, WireReader.class));
        }
        return LOOKUP.bind(codec, "read", methodType(Object.class, WireReader.class))
                .asType(methodType(type, WireReader.class));
    }
}
