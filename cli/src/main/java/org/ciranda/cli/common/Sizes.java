package org.ciranda.cli.common;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts of memory, as users write them. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,7}(?:\\.\\d+)?) ?([mg])(?:i?b)?");

    private Sizes() {}

    public static long bytes(String what, String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (!size.matches()) {
            throw CommandException.badInput(what + " is a size such as 512m or 4g, not \"" + text + "\"");
        }
        return (long) (Double.parseDouble(size.group(1)) * (size.group(2).equalsIgnoreCase("g") ? 1 << 30 : 1 << 20));
    }
}
