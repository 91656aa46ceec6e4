package org.ciranda.monitor;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/**
 * The stretch of a job that a timeline shows, in microseconds since the job began.
 *
 * @param whole the length of the whole job
 */
record TimelineZoom(long from, long length, long whole) {
    private static final long MIN_LENGTH_MICROS = 100;
    private static final long[] STEP_MICROS = {
        10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000
    };
    private static final long[] STEP_SECONDS = {1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200};

    TimelineZoom {
        whole = Math.max(MIN_LENGTH_MICROS, whole);
        length = Math.max(MIN_LENGTH_MICROS, Math.min(length, whole));
        from = Math.max(0, Math.min(from, whole - length));
    }

    static TimelineZoom all(long whole) {
        return new TimelineZoom(0, whole, whole);
    }

    boolean isAll() {
        return length == whole;
    }

    /** The same view of a job that has grown. */
    TimelineZoom within(long longer) {
        return isAll() ? all(longer) : new TimelineZoom(from, length, longer);
    }

    /** Magnifies around a point, given as a share of the width. */
    TimelineZoom magnified(double factor, double around) {
        long next = Math.max(MIN_LENGTH_MICROS, Math.round(length / factor));
        return new TimelineZoom(from + Math.round((length - next) * around), next, whole);
    }

    TimelineZoom moved(double widths) {
        return new TimelineZoom(from + Math.round(length * widths), length, whole);
    }

    /** Returns the shortest round step that needs at most this many ticks on the axis. */
    long step(int ticks) {
        long least = length / Math.max(1, ticks);
        long day = TimeUnit.DAYS.toMicros(1);
        return LongStream.concat(
                        Arrays.stream(STEP_MICROS), Arrays.stream(STEP_SECONDS).map(TimeUnit.SECONDS::toMicros))
                .filter(step -> step >= least)
                .findFirst()
                .orElse((least / day + 1) * day);
    }
}
