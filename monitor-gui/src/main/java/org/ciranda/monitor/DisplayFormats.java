package org.ciranda.monitor;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.ciranda.history.JobSummary;

/** Formats numbers, times and names for the window. */
final class DisplayFormats {
    static final String NO_VALUE = "–";

    private DisplayFormats() {}

    static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String percent(double share) {
        return Math.round(share * 100) + "%";
    }

    /** Rounded down to a tenth, so that only certainty reads 100%. */
    static String percentAtMost(double share) {
        return BigDecimal.valueOf((long) (share * 1000), 1).stripTrailingZeros().toPlainString() + "%";
    }

    static String duration(long micros) {
        long seconds = micros / 1_000_000;
        if (micros < 1000) {
            return micros == 0 ? "0 s" : micros + " µs";
        } else if (micros < 1_000_000) {
            return String.format(Locale.ROOT, micros < 10_000 ? "%.1f ms" : "%.0f ms", micros / 1e3);
        } else if (seconds < 120) {
            return String.format(Locale.ROOT, "%.1f s", micros / 1e6);
        }
        return seconds < 7200
                ? String.format(Locale.ROOT, "%.1f min", micros / 60e6)
                : String.format(Locale.ROOT, "%.1f h", micros / 3600e6);
    }

    /** A time since the job began, with just the digits that tell it from its neighbours a step away. */
    static String offset(long micros, long step, long whole) {
        if (whole < 180_000_000) {
            return seconds(micros) + " s";
        }
        String clock = String.format(
                Locale.ROOT,
                "%d:%02d:%02d",
                micros / 3_600_000_000L,
                micros / 60_000_000 % 60,
                micros / 1_000_000 % 60);
        return step < 1_000_000 ? clock + seconds(micros % 1_000_000).substring(1) : clock;
    }

    static String seconds(long micros) {
        return BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString();
    }

    static Instant instant(long micros) {
        return Instant.ofEpochMilli(micros / 1000);
    }

    static String date(long micros) {
        return DateTimeFormatter.ofPattern("d MMM HH:mm:ss", Locale.ENGLISH)
                .format(instant(micros).atZone(ZoneId.systemDefault()));
    }

    static String node(String id) {
        return id.substring(0, Math.min(8, id.length()));
    }

    static String name(JobSummary job) {
        return job.name().isBlank() ? job.id() : job.name();
    }

    static String timeLeft(JobSummary job) {
        return job.timeLeft().map(left -> duration(left.toMillis() * 1000)).orElse(NO_VALUE);
    }

    static String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }

    /** Joins the parts that are not empty. */
    static String joinWithDots(String... parts) {
        return Arrays.stream(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining("  ·  "));
    }
}
