package org.ciranda.internal.protocol;

import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.ciranda.comm.Bytes;

/** Some of the 168 hours of a week, in UTC, so that nodes need not agree on a time zone. */
public record WeeklyHours(Bytes bits) {
    public static final int HOURS = 7 * 24;
    public static final long HOUR_MICROS = TimeUnit.HOURS.toMicros(1);

    public static WeeklyHours of(IntPredicate included) {
        BitSet hours = new BitSet();
        IntStream.range(0, HOURS).filter(included).forEach(hours::set);
        return new WeeklyHours(Bytes.wrap(hours.toByteArray()));
    }

    /** @param time microseconds since 1970 */
    public static int hourOf(long time) {
        return Math.floorMod(Math.floorDiv(time, HOUR_MICROS), HOURS);
    }

    /** Microseconds from a time to the first of these hours; the largest long if there is none. */
    public long untilNext(long time) {
        for (int ahead = 0; ahead < HOURS && !bits.isEmpty(); ahead++) {
            if (has((hourOf(time) + ahead) % HOURS)) {
                return Math.max(0, ahead * HOUR_MICROS - Math.floorMod(time, HOUR_MICROS));
            }
        }
        return Long.MAX_VALUE;
    }

    private boolean has(int hour) {
        return hour / 8 < bits.size() && (bits.array()[hour / 8] >> (hour % 8) & 1) != 0;
    }
}
