package org.ciranda.cli.common;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time, as users write them. A bare number is seconds. */
public final class Durations {
    private static final Pattern LENGTH = Pattern.compile("(?i)(\\d{1,7}(?:\\.\\d+)?) ?(ms|s|m|min|h|d)?");

    private Durations() {}

    public static Duration parse(String what, String text) {
        Matcher length = LENGTH.matcher(text.strip());
        if (!length.matches()) {
            throw CommandException.badInput(what + " is a time such as 90s, 5m or 2h, not \"" + text + "\"");
        }
        long millis = switch (length.group(2) == null ? "s" : length.group(2).toLowerCase(Locale.ROOT)) {
            case "ms" -> 1;
            case "s" -> 1_000;
            case "h" -> 3_600_000;
            case "d" -> 86_400_000;
            default -> 60_000;
        };
        return Duration.ofMillis(Math.round(Double.parseDouble(length.group(1)) * millis));
    }
}
