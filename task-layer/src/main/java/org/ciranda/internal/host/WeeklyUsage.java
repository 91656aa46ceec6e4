package org.ciranda.internal.host;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Doubles;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.ciranda.internal.protocol.WeeklyHours;

/** At which hours of the week a machine is usually not free: in use by its owner, asleep or off. */
final class WeeklyUsage {
    /** Older weeks fade once an hour has been seen for this many. */
    private static final double REMEMBERED_WEEKS = 4;

    /** An hour is judged once this much of it has been seen, and is busy if it was so for more than a quarter. */
    private static final double MIN_HOURS_SEEN = 0.5;

    private static final double BUSY_SHARE = 0.25;

    /** Hours seen, and seen busy, for each hour of the week; up to a time. */
    record Snapshot(long until, List<Double> seen, List<Double> busy) {}

    private final double[] seen = new double[WeeklyHours.HOURS];
    private final double[] busy = new double[WeeklyHours.HOURS];
    private long until;

    /** The machine was free, or not, for so long before now. For any time before that, the node was not running. */
    void observe(long now, Duration length, boolean free) {
        long start = now - length.toNanos() / 1_000;
        if (until != 0) {
            count(Math.max(until, start - WeeklyHours.HOURS * WeeklyHours.HOUR_MICROS), start, false);
        }
        count(start, now, free);
        until = now;
    }

    boolean isBusy(int hour) {
        return seen[hour] >= MIN_HOURS_SEEN && busy[hour] > BUSY_SHARE * seen[hour];
    }

    Snapshot snapshot() {
        return new Snapshot(until, List.copyOf(Doubles.asList(seen)), List.copyOf(Doubles.asList(busy)));
    }

    void restore(Snapshot saved) {
        checkArgument(
                saved.seen.size() == WeeklyHours.HOURS && saved.busy.size() == WeeklyHours.HOURS,
                "it is not of a week");
        until = saved.until;
        Arrays.setAll(seen, saved.seen::get);
        Arrays.setAll(busy, saved.busy::get);
    }

    private void count(long from, long to, boolean free) {
        for (long time = from; time < to; ) {
            long end = Math.min(to, time - Math.floorMod(time, WeeklyHours.HOUR_MICROS) + WeeklyHours.HOUR_MICROS);
            int hour = WeeklyHours.hourOf(time);
            double part = (double) (end - time) / WeeklyHours.HOUR_MICROS;
            double kept = Math.min(1, (REMEMBERED_WEEKS - part) / Math.max(seen[hour], part));
            seen[hour] = seen[hour] * kept + part;
            busy[hour] = busy[hour] * kept + (free ? 0 : part);
            time = end;
        }
    }
}
