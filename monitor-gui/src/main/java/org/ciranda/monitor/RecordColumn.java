package org.ciranda.monitor;

import java.util.function.Function;
import org.ciranda.history.Status;

/**
 * A column of a {@link RecordTable}: the value that it sorts by, and how it formats that value.
 *
 * @param width the preferred width, which is scaled to fit the table
 * @param type text stands on the left, other values on the right; a {@link Double} is a share, and gets a bar
 */
record RecordColumn<R>(
        String title, int width, Class<?> type, Function<R, Object> value, Function<Object, String> format) {
    static <R> RecordColumn<R> text(String title, int width, Function<R, String> value) {
        return new RecordColumn<>(title, width, String.class, value::apply, String::valueOf);
    }

    static <R> RecordColumn<R> status(Function<R, Status> value) {
        return new RecordColumn<>("State", 100, Status.class, value::apply, String::valueOf);
    }

    static <R> RecordColumn<R> count(String title, int width, Function<R, Long> value) {
        return new RecordColumn<>(title, width, Long.class, value::apply, n -> DisplayFormats.count((Long) n));
    }

    /** A length of time, which is blank if it is negative. */
    static <R> RecordColumn<R> duration(String title, Function<R, Long> value) {
        return new RecordColumn<>(
                title, 90, Long.class, value::apply, n -> (Long) n < 0 ? "" : DisplayFormats.duration((Long) n));
    }

    static <R> RecordColumn<R> share(String title, Function<R, Double> value) {
        return new RecordColumn<>(title, 140, Double.class, value::apply, n -> DisplayFormats.percent((Double) n));
    }
}
