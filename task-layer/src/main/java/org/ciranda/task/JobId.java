package org.ciranda.task;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.HexFormat;

/** Names a job throughout the grid, as 16 hex digits. */
public record JobId(long value) {
    public static JobId parse(String text) {
        checkArgument(text.matches("\\p{XDigit}{16}"), "\"%s\" is not a job's id, which has 16 hex digits", text);
        return new JobId(HexFormat.fromHexDigitsToLong(text));
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(value);
    }
}
