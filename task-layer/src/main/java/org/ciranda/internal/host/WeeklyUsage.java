package org.ciranda.internal.host;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Doubles;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.ciranda.internal.protocol.WeeklyHours;

/** At which hours of the week a machine is usually not free: in use by its owner, asleep or off. */
final class WeeklyUsage {
    /** Once an hour of the week has been observed in this many weeks, older observations fade. */
    private static final double REMEMBERED_WEEKS = 4;

    /** An hour of the week is never busy until this much of it has been observed. */
    private static final double MIN_HOURS_SEEN = 0.5;

    private static final double BUSY_SHARE = 0.25;

    /** For each hour of the week, the hours observed and the hours observed as busy, up to the time {@code until}. */
    record Snapshot(long until, List<Double> seen, List<Double> busy) {}

    private final double[] seen = new double[WeeklyHours.HOURS];
    private final double[] busy = new double[WeeklyHours.HOURS];
    private long until;

    /**
     * Records whether the machine was free during the last {@code length}. A gap before that counts as busy: the node
     * was off.
     */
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
