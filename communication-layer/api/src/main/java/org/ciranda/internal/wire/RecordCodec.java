package org.ciranda.internal.wire;

import static com.google.common.base.Preconditions.checkArgument;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/**
 * A record is its components, in order. Its constructor may refuse them, which makes the bytes malformed.
 *
 * <p>It starts with reflection, which is ready at once, and is {@linkplain CompiledRecordCodec compiled} if it is used a lot.
 */
final class RecordCodec implements WireCodec {
    private static final int USES_TO_COMPILE = 20_000;

    private final Constructor<?> constructor;
    private final Field[] fields;
    private final WireCodec[] forms;

    // Races are harmless: a use goes uncounted, or the form is compiled twice.
    private int uses;
    private @Nullable CompiledRecordCodec compiled;

    RecordCodec(Class<?> type) {
        checkArgument(type.isRecord(), "%s has no binary form", type);
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        fields = new Field[components.length];
        forms = new WireCodec[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                types[i] = components[i].getType();
                forms[i] = WireCodec.of(components[i].getGenericType());
                fields[i] = type.getDeclaredField(components[i].getName());
                fields[i].setAccessible(true);
            }
            constructor = type.getDeclaredConstructor(types);
            constructor.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type + " is not as records are", e);
        }
    }

    @Override
    public void write(WireWriter out, Object value) {
        CompiledRecordCodec quick = quick();
        if (quick != null) {
            quick.write(out, value);
            return;
        }
        try {
            for (int i = 0; i < forms.length; i++) {
                forms[i].write(out, fields[i].get(value));
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @Override
    public Object read(WireReader in) {
        CompiledRecordCodec quick = quick();
        if (quick != null) {
            return quick.read(in);
        }
        Object[] values = new Object[forms.length];
        for (int i = 0; i < forms.length; i++) {
            values[i] = forms[i].read(in);
        }
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw new MalformedException(constructor.getDeclaringClass().getSimpleName() + " is not valid", e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private @Nullable CompiledRecordCodec quick() {
        if (compiled == null && ++uses > USES_TO_COMPILE) {
            compiled = CompiledRecordCodec.of(constructor, fields, forms);
        }
        return compiled;
    }
}
