package org.ciranda;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What a job does with each input. It is serialized once, with all that it captures, and may be called from several threads at once. */
@FunctionalInterface
public interface TaskFunction<I extends @Nullable Object, R extends @Nullable Object> extends Serializable {
    R apply(I input) throws Exception;
}
