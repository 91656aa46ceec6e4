package org.ciranda.internal.codec;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job's {@link org.ciranda.internal.protocol.JobCode#function} is the serialized form of. */
public record JobFunction(Body body, List<CustomCodec> codings, Equivalence sameness, String origin)
        implements Serializable {
    /** Whether two results of one task agree. */
    public interface Equivalence extends Serializable {
        boolean test(@Nullable Object a, @Nullable Object b);
    }

    /** The job's function. */
    public interface Body extends Serializable {
        @Nullable
        Object apply(@Nullable Object input) throws Exception;
    }

    /** A user's own binary form for the values of one class. */
    public interface CustomCodec extends Serializable {
        Class<?> type();

        byte[] encode(Object value) throws IOException;

        Object decode(byte[] bytes) throws IOException;
    }
}
