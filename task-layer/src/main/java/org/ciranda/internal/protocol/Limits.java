package org.ciranda.internal.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.ciranda.comm.Bytes;

/** The sizes past which the task layer refuses, or makes a sender wait. */
public final class Limits {
    /** One input, or one result. */
    public static final int VALUE_BYTES = 64 << 20;

    public static final int CHECKPOINT_BYTES = 16 << 20;

    /** A job's code, and again its function with all that it captures. */
    public static final int CODE_BYTES = 512 << 20;

    /** What a node caches of programs that no job needs now. */
    public static final long CACHE_BYTES = 2L << 30;

    /** A failure's message and stack trace are cut to this. */
    public static final int ERROR_CHARS = 16_000;

    /** What is kept of all that one task prints. */
    public static final int PRINTED_BYTES = 64 << 10;

    public static final int NAME_CHARS = 200;
    public static final long TASKS = Integer.MAX_VALUE;

    /** A message or a log entry takes no further value once it weighs this much. */
    public static final int BATCH_BYTES = 1 << 20;

    /** What a task weighs besides its value, so that a bound in bytes also bounds tiny tasks. */
    public static final int TASK_OVERHEAD = 128;

    private Limits() {}

    /** Cuts a list into batches of at most {@link #BATCH_BYTES} and one more element. */
    public static <T> List<List<T>> batches(List<T> all, ToLongFunction<T> weigher) {
        List<List<T>> batches = new ArrayList<>();
        int from = 0;
        long weight = 0;
        for (int i = 0; i < all.size(); i++) {
            weight += weigher.applyAsLong(all.get(i));
            if (weight >= BATCH_BYTES || i == all.size() - 1) {
                batches.add(all.subList(from, i + 1));
                from = i + 1;
                weight = 0;
            }
        }
        return batches;
    }

    public static long weigh(Bytes value) {
        return (long) value.size() + TASK_OVERHEAD;
    }
}
