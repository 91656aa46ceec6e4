package org.ciranda.internal.codec;

import java.io.InvalidClassException;
import java.io.ObjectStreamClass;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The names under which earlier releases serialized classes that have since moved. A durable job's log holds them, so
 * an entry here stays for good.
 */
final class FormerClassNames {
    private static final Map<String, Class<?>> CLASSES = Map.of(
            "org.ciranda.task.code.Work", JobFunction.class,
            "org.ciranda.task.code.StandInException", StandInException.class);

    private FormerClassNames() {}

    /** Returns the descriptor with which to read an object, given the one that was stored with it. */
    static ObjectStreamClass current(ObjectStreamClass stored) throws InvalidClassException {
        Class<?> moved = CLASSES.get(stored.getName());
        if (moved == null) {
            return stored;
        }
        ObjectStreamClass current = ObjectStreamClass.lookup(moved);
        if (!fields(current).equals(fields(stored))) {
            throw new InvalidClassException(stored.getName(), "its fields are not those of " + moved.getName());
        }
        return current;
    }

    private static List<String> fields(ObjectStreamClass description) {
        return Stream.of(description.getFields())
                .map(field -> field.getTypeCode() + field.getName())
                .toList();
    }
}
