package org.ciranda.cli.output;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Shortens ids and numbers for people to read. */
public final class ShortForms {
    private static final int ID_DIGITS = 8;

    private ShortForms() {}

    /** Returns enough of an id to tell it from the others. */
    public static String id(String id) {
        return id.substring(0, ID_DIGITS);
    }

    public static BigDecimal twoDecimals(double value) {
        return BigDecimal.valueOf(value).setScale(2, RoundingMode.HALF_UP);
    }
}
