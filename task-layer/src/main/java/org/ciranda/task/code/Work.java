package org.ciranda.task.code;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job's {@link org.ciranda.task.Program#function} is the serialized form of. */
public record Work(Body body, List<Coding> codings, Sameness sameness, String origin) implements Serializable {
    /** Whether two results of one task agree. */
    public interface Sameness extends Serializable {
        boolean test(@Nullable Object a, @Nullable Object b);
    }

    /** The job's function. */
    public interface Body extends Serializable {
        @Nullable
        Object apply(@Nullable Object input) throws Exception;
    }

    /** A user's own binary form for the values of one class. */
    public interface Coding extends Serializable {
        Class<?> type();

        byte[] encode(Object value) throws IOException;

        Object decode(byte[] bytes) throws IOException;
    }
}
