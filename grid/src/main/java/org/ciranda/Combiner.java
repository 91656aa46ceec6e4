package org.ciranda;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Combines two partial results into one, for {@link Grid#reduce}. It must be associative, and may change and return its first. */
@FunctionalInterface
public interface Combiner<R extends @Nullable Object> extends Serializable {
    R combine(R first, R second) throws Exception;
}
