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
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ciranda.samples.airtraffic.CsvInputFile.CsvRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads the dates and times of one table. Whether {@code 01/06/2002} starts with the day or the month is settled once
 * for the whole table, by its first date that can be read only one way.
 */
final class TimestampParser {
    private enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST
    }

    /** The two numbers before a date's year, and whether both have two digits. */
    private record LeadingNumbers(int first, int second, boolean padded) {}

    private static final Pattern TIMESTAMP = Pattern.compile(
            "(?<a>\\d{1,4}|[A-Z]{3,9})(?<mark>[-/. ]) ?(?<b>\\d{1,2}|[A-Z]{3,9})[-/., ]{1,2}(?<c>\\d{1,4})(?:T|,?\\h+)"
                    + "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::\\d\\d(?:[.,]\\d+)?)?\\h*(?<half>[AP]M)?\\h*"
                    + "(?<offset>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?");
    private static final List<String> MONTHS =
            List.of("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC");

    private final CsvInputFile csv;
    private final int[] columns;
    private final Supplier<Optional<DateOrder>> order;

    /**
     * The order is looked for in the given columns.
     *
     * @param publishedDayFirst whether such tables come day first
     */
    TimestampParser(CsvInputFile csv, boolean publishedDayFirst, int... columns) {
        this.csv = csv;
        this.columns = columns;
        this.order = Suppliers.memoize(() -> csv.read(rows ->
                        cells(rows).flatMap(cell -> evidentOrder(cell).stream()).findFirst())
                .or(() ->
                        publishedDayFirst && looksAsPublished() ? Optional.of(DateOrder.DAY_FIRST) : Optional.empty()));
    }

    /** The moment in a cell, which is a time in {@code zone} unless it has an offset of its own. */
    Instant read(CsvRow row, int column, @Nullable ZoneId zone) throws UnusableRowException {
        Matcher text = match(row.get(column));
        if (!text.matches()) {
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
        if (isName(b) || text.group("mark").equals(".")) {
            return date(c, b, a);
        }
        DateOrder settled = order.get()
                .orElseThrow(() -> csv.error(
                        row, quote(text.group()) + " may start with the day or the month: write dates as 2001-06-29"));
        if (evidentOrder(text.group()).orElse(settled) != settled) {
            throw csv.error(row, quote(text.group()) + " has day and month in another order than an earlier date");
        }
        return settled == DateOrder.DAY_FIRST ? date(c, b, a) : date(c, a, b);
    }

    private static LocalDate date(String year, String month, String day) {
        int monthNumber = isName(month) ? MONTHS.indexOf(month.substring(0, 3)) + 1 : Integer.parseInt(month);
        return LocalDate.of(Integer.parseInt(year), monthNumber, Integer.parseInt(day));
    }

    /**
     * A spreadsheet that reorders published dates drops their leading zeros; or at least leaves dates that follow one
     * another only if read month first.
     */
    private boolean looksAsPublished() {
        Set<LeadingNumbers> dates = csv.read(
                rows -> cells(rows).flatMap(cell -> start(cell).stream()).collect(Collectors.toSet()));
        boolean runsDayFirst = dates.stream()
                .anyMatch(date -> dates.contains(new LeadingNumbers(date.first + 1, date.second, date.padded)));
        boolean runsMonthFirst = dates.stream()
                .anyMatch(date -> dates.contains(new LeadingNumbers(date.first, date.second + 1, date.padded)));
        return !runsMonthFirst && (runsDayFirst || dates.stream().allMatch(LeadingNumbers::padded));
    }

    private Stream<String> cells(Stream<CsvRow> rows) {
        return rows.flatMap(row -> IntStream.of(columns).mapToObj(row::get));
    }

    private static Optional<DateOrder> evidentOrder(String cell) {
        return start(cell)
                .filter(date -> (date.first > 12) != (date.second > 12))
                .map(date -> date.first > 12 ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST);
    }

    private static Optional<LeadingNumbers> start(String cell) {
        Matcher text = match(cell);
        return !text.matches() || text.group("a").length() > 2 || isName(text.group("b"))
                ? Optional.empty()
                : Optional.of(new LeadingNumbers(
                        Integer.parseInt(text.group("a")),
                        Integer.parseInt(text.group("b")),
                        text.group("a").length() + text.group("b").length() == 4));
    }

    private static Matcher match(String cell) {
        return TIMESTAMP.matcher(cell.toUpperCase(Locale.ROOT));
    }

    private static boolean isName(String part) {
        return Character.isLetter(part.charAt(0));
    }
}
