package org.ciranda;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.ciranda.task.code.Work;
import org.jspecify.annotations.Nullable;

/** The public interfaces, in the terms of the task layer. These travel with a job, and are stored with a durable one. */
final class Adapters {
    private Adapters() {}

    record Mapping(TaskFunction<?, ?> function) implements Work.Body {
        @Override
        @SuppressWarnings({"unchecked", "NullAway"}) // The job's inputs were typed to fit.
        public @Nullable Object apply(@Nullable Object input) throws Exception {
            return ((TaskFunction<@Nullable Object, ?>) function).apply(input);
        }
    }

    /** Each input is itself the task. */
    record Calling() implements Work.Body {
        @Override
        public @Nullable Object apply(@Nullable Object input) throws Exception {
            return ((Callable<?>) requireNonNull(input)).call();
        }
    }

    record Coded<T>(Class<T> type, Codec<T> codec) implements Work.Coding {
        @Override
        public byte[] encode(Object value) throws IOException {
            return codec.encode(type.cast(value));
        }

        @Override
        public Object decode(byte[] bytes) throws IOException {
            return codec.decode(bytes);
        }
    }
}
