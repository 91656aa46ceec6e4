package org.ciranda.comm.wire;

import static com.google.common.base.Preconditions.checkArgument;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;

/** A record is its components, in order. Its constructor may refuse them, which makes the bytes malformed. */
final class RecordForm implements Form {
    private final Constructor<?> constructor;
    private final Field[] fields;
    private final Form[] forms;

    RecordForm(Class<?> type) {
        checkArgument(type.isRecord(), "%s has no binary form", type);
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        fields = new Field[components.length];
        forms = new Form[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                types[i] = components[i].getType();
                forms[i] = Form.of(components[i].getGenericType());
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
}
