package org.ciranda.samples.airtraffic;

import static org.ciranda.samples.BadInputException.quote;

import com.google.common.base.Suppliers;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ciranda.samples.airtraffic.CsvInputFile.CsvRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads the dates and times of one table. Whether {@code 01/06/2002} starts with the day or the month is settled once
 * for the whole table.
 */
final class TimestampParser {
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(?<a>\\d{1,4}|[A-Z]{3,9})(?<mark>[-/. ]) ?(?<b>\\d{1,2}|[A-Z]{3,9})[-/., ]{1,2}(?<c>\\d{1,4})(?:(?:T|,?\\h+)"
                    + "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::\\d\\d(?:[.,]\\d+)?)?\\h*(?<half>[AP]M)?\\h*"
                    + "(?<offset>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?)?");
    private static final Pattern EIGHT_DIGITS = Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)$");
    private static final List<String> MONTHS =
            List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");

    private final CsvInputFile csv;
    private final Supplier<Optional<DateOrder>> order;
    private final @Nullable DateOrder given;

    /**
     * @param given the order that the user has given, if any. The table's own dates must not contradict it
     * @param columns those of a flight's times, in which the order is looked for
     */
    TimestampParser(CsvInputFile csv, @Nullable DateOrder given, int... columns) {
        this(csv, given, Optional::empty, columns);
    }

    /** @param usual the order of the table's publisher, for when neither the dates nor the user give one */
    TimestampParser(CsvInputFile csv, @Nullable DateOrder given, Supplier<Optional<DateOrder>> usual, int... columns) {
        this.csv = csv;
        this.given = given;
        this.order = Suppliers.memoize(() -> DateOrderEvidence.in(csv, columns)
                .or(() -> Optional.ofNullable(given))
                .or(usual));
    }

    /** The date in a cell, whose time is ignored. Eight digits are a year, a month and a day. */
    LocalDate readDate(CsvRow row, int column) throws UnusableRowException {
        Matcher text = match(EIGHT_DIGITS.matcher(row.get(column)).replaceFirst("$1-$2-$3"));
        try {
            if (text.matches()) {
                return date(text, row);
            }
        } catch (DateTimeException | NumberFormatException e) {
            // It is reported as any other text that is no date.
        }
        throw UnusableRowException.departure(row.get(column));
    }

    /** The moment in a cell, which is a time in {@code zone} unless it has an offset of its own. */
    Instant read(CsvRow row, int column, @Nullable ZoneId zone) throws UnusableRowException {
        Matcher text = match(row.get(column));
        if (!text.matches() || text.group("hour") == null) {
            throw UnusableRowException.departure(row.get(column));
        }
        try {
            LocalDateTime time = date(text, row).atStartOfDay().plusMinutes(minuteOfDay(text));
            return inZone(time, text.group("offset") == null ? zone : ZoneId.of(text.group("offset")));
        } catch (DateTimeException | NumberFormatException e) {
            throw UnusableRowException.departure(row.get(column));
        }
    }

    static Instant inZone(LocalDateTime time, @Nullable ZoneId zone) throws UnusableRowException {
        if (time.getYear() < 1900 || time.getYear() > 2200) {
            throw UnusableRowException.departure(time.toString());
        }
        if (zone == null) {
            throw new UnusableRowException("origin has no time zone", "give the airports file a time_zone column");
        }
        return time.atZone(zone).toInstant();
    }

    /** Accepts 24:00 as the end of the day. */
    static int minuteOfDay(int hour, int minute) {
        if (hour < 0 || minute < 0 || minute > 59 || 60 * hour + minute > 24 * 60) {
            throw new DateTimeException("no such time of day");
        }
        return 60 * hour + minute;
    }

    private static int minuteOfDay(Matcher text) {
        int hour = Integer.parseInt(text.group("hour"));
        String half = text.group("half");
        if (half != null && hour <= 12) {
            hour = hour % 12 + (half.equals("PM") ? 12 : 0);
        }
        return minuteOfDay(hour, Integer.parseInt(text.group("minute")));
    }

    private LocalDate date(Matcher text, CsvRow row) {
        String a = text.group("a");
        String b = text.group("b");
        String c = text.group("c");
        if (a.length() == 4 && !isName(a)) {
            return date(a, b, c);
        }
        if (c.length() != 4) {
            throw csv.error(row, quote(text.group()) + " needs a year of four digits, as in 2001-06-29 17:05");
        }
        if (isName(a) || a.equals(b)) {
            return date(c, a, b);
        }
        if (isName(b)) {
            return date(c, b, a);
        }
        // No locale puts the month first in a date with dots.
        DateOrder settled = order.get()
                .or(() -> Optional.of(DateOrder.DAY_FIRST)
                        .filter(unused -> text.group("mark").equals(".")))
                .orElseThrow(() -> csv.error(
                        row,
                        quote(text.group())
                                + " may start with the day or the month: give --day-first or --month-first"));
        if (given != null && settled != given) {
            throw csv.error(
                    row,
                    "the file's dates show that %s starts with the %s, but the option says otherwise"
                            .formatted(quote(text.group()), settled == DateOrder.DAY_FIRST ? "day" : "month"));
        }
        if (DateOrderEvidence.of(text.group()).orElse(settled) != settled) {
            throw csv.error(row, quote(text.group()) + " has day and month in another order than the other dates");
        }
        return settled == DateOrder.DAY_FIRST ? date(c, b, a) : date(c, a, b);
    }

    private static LocalDate date(String year, String month, String day) {
        int monthNumber = isName(month) ? MONTHS.indexOf(month.substring(0, 3)) + 1 : Integer.parseInt(month);
        return LocalDate.of(Integer.parseInt(year), monthNumber, Integer.parseInt(day));
    }

    private static Matcher match(String cell) {
        return TIMESTAMP.matcher(cell.toUpperCase(Locale.ROOT));
    }

    private static boolean isName(String part) {
        return Character.isLetter(part.charAt(0));
    }
}
