package org.ciranda.internal.host;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** When in the week a machine is lent, by its owner's clock. Immutable. */
public final class LendingSchedule {
    private static final int MINUTES_PER_DAY = 24 * 60;
    private static final int MINUTES_PER_WEEK = 7 * MINUTES_PER_DAY;
    private static final String TIME = "(\\d{1,2})(?:[:.h](\\d\\d)?)?";
    private static final Pattern PERIOD =
            Pattern.compile("(?:([a-z]+)(?: ?- ?([a-z]+))?)? ?(?:" + TIME + " ?- ?" + TIME + ")?");

    private final BitSet minutes;
    private final ZoneId zone;

    private LendingSchedule(BitSet minutes, ZoneId zone) {
        this.minutes = minutes;
        this.zone = zone;
    }

    /**
     * Reads periods such as {@code Mon-Fri 19:00-07:00, Sat-Sun}. One that ends before it starts runs into the next day.
     *
     * @throws IllegalArgumentException that names the period at fault
     */
    public static LendingSchedule parse(String text, ZoneId zone) {
        BitSet minutes = new BitSet();
        List<String> periods =
                Splitter.onPattern("[,;]").trimResults().omitEmptyStrings().splitToList(text);
        checkArgument(!periods.isEmpty(), "No hours are given");
        for (int i = 0; i < periods.size(); i++) {
            Matcher parts = match(periods.get(i));
            checkArgument(
                    parts.group(3) != null
                            || i == periods.size() - 1
                            || isUnambiguous(match(periods.get(i + 1)), parts),
                    "\"%s\" may or may not share the times that follow it: give it its own, such as 0-24",
                    periods.get(i));
            add(parts, periods.get(i), minutes);
        }
        return new LendingSchedule(minutes, zone);
    }

    /** @param time microseconds since 1970 */
    boolean allows(long time) {
        ZonedDateTime local = Instant.ofEpochMilli(time / 1_000).atZone(zone);
        return minutes.get(
                (local.getDayOfWeek().getValue() - 1) * MINUTES_PER_DAY + local.getHour() * 60 + local.getMinute());
    }

    private static Matcher match(String period) {
        Matcher parts =
                PERIOD.matcher(period.toLowerCase(Locale.ROOT).replace('–', '-').replaceAll("\\s+", " "));
        checkArgument(parts.matches(), "\"%s\" is not a period such as Mon-Fri 19:00-07:00", period);
        return parts;
    }

    /** "Mon, Wed 9-17" is ambiguous, and "Sat-Sun, Mon-Fri 19-7" is not. */
    private static boolean isUnambiguous(Matcher next, Matcher days) {
        return next.group(3) == null || next.group(1) == null || (days.group(2) != null && next.group(2) != null);
    }

    private static void add(Matcher parts, String period, BitSet minutes) {
        int first = parts.group(1) == null ? 0 : day(parts.group(1));
        int last = parts.group(1) == null ? 6 : parts.group(2) == null ? first : day(parts.group(2));
        int from = parts.group(3) == null ? 0 : minute(parts.group(3), parts.group(4), period);
        int to = parts.group(3) == null ? MINUTES_PER_DAY : minute(parts.group(5), parts.group(6), period);
        for (int day = first; day <= (last < first ? last + 7 : last); day++) {
            for (int minute = from; minute < (to > from ? to : to + MINUTES_PER_DAY); minute++) {
                minutes.set((day * MINUTES_PER_DAY + minute) % MINUTES_PER_WEEK);
            }
        }
    }

    private static int day(String name) {
        return IntStream.range(0, 7)
                .filter(day ->
                        name.length() >= 2 && DayOfWeek.of(day + 1).name().startsWith(name.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("\"" + name + "\" is not a day, as Mon or Monday is"));
    }

    private static int minute(String hours, @Nullable String minutes, String period) {
        int past = minutes == null ? 0 : Integer.parseInt(minutes);
        int minute = Integer.parseInt(hours) * 60 + past;
        checkArgument(
                past < 60 && minute <= MINUTES_PER_DAY, "\"%s\" has a time that is not from 00:00 to 24:00", period);
        return minute;
    }
}
