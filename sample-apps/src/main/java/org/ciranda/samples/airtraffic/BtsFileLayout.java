package org.ciranda.samples.airtraffic;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ciranda.samples.BadInputException;
import org.ciranda.samples.airtraffic.CsvInputFile.CsvRow;
import org.ciranda.samples.airtraffic.RequiredColumns.Column;
import org.jspecify.annotations.Nullable;

/**
 * The on-time records of the US Bureau of Transportation Statistics. The date is that of the scheduled departure, and
 * the actual one may fall on another, so a flight leaves at its scheduled time plus its delay.
 */
record BtsFileLayout(
        int originColumn,
        int destinationColumn,
        int dateColumn,
        int yearColumn,
        int monthColumn,
        int dayColumn,
        int scheduledColumn,
        int delayColumn,
        int cancelledColumn,
        int divertedColumn,
        TimestampParser dates)
        implements FlightFileLayout {

    private static final String ORIGIN = "origin(airport)?";
    private static final String DESTINATION = "dest|destinationairport";
    private static final String DAY = "day(ofmonth)?";
    private static final String SCHEDULED = "scheduleddeparture|crsdeptime";
    private static final String UNREADABLE = "unreadable departure time";
    private static final String DATE = "fl(ight)?date";
    private static final Pattern CLOCK = Pattern.compile("(\\d\\d?):(\\d\\d)(:00)?");
    /** How the BTS's own download writes a date. A spreadsheet that reorders the date does not keep this form. */
    private static final Pattern AS_PUBLISHED = Pattern.compile("[1-9]\\d?/[1-9]\\d?/\\d{4} 12:00:00 AM");

    static final RequiredColumns COLUMNS = new RequiredColumns(
            "the BTS",
            new Column("FL_DATE", DATE),
            new Column("ORIGIN", ORIGIN),
            new Column("DEST", DESTINATION),
            new Column("CRS_DEP_TIME", SCHEDULED));
    static final RequiredColumns COLUMNS_WITH_SPLIT_DATE = new RequiredColumns(
            "the BTS",
            new Column("YEAR", "year"),
            new Column("MONTH", "month"),
            new Column("DAY", DAY),
            new Column("ORIGIN_AIRPORT", ORIGIN),
            new Column("DESTINATION_AIRPORT", DESTINATION),
            new Column("SCHEDULED_DEPARTURE", SCHEDULED));

    static BtsFileLayout of(CsvInputFile csv, @Nullable DateOrder order) {
        CsvHeader header = csv.header();
        int date = COLUMNS_WITH_SPLIT_DATE.areIn(header) ? CsvHeader.ABSENT : header.column(DATE);
        return new BtsFileLayout(
                header.column(ORIGIN),
                header.column(DESTINATION),
                date,
                header.column("year"),
                header.column("month"),
                header.column(DAY),
                header.column(SCHEDULED),
                header.column("dep(arture)?delay"),
                header.column("cancell?ed"),
                header.column("diverted"),
                new TimestampParser(csv, order, () -> publishedOrder(csv, date), date));
    }

    private static Optional<DateOrder> publishedOrder(CsvInputFile csv, int dateColumn) {
        boolean asPublished = csv.read(rows -> rows.map(row -> row.get(dateColumn))
                .filter(date -> !date.isEmpty())
                .limit(1)
                .allMatch(AS_PUBLISHED.asMatchPredicate()));
        return asPublished ? Optional.of(DateOrder.MONTH_FIRST) : Optional.empty();
    }

    @Override
    public void requireFlown(CsvRow row) throws UnusableRowException {
        if (YES.matcher(row.get(cancelledColumn)).matches()) {
            throw new UnusableRowException("cancelled");
        }
        if (YES.matcher(row.get(divertedColumn)).matches()) {
            throw new UnusableRowException("diverted");
        }
    }

    @Override
    public Instant departure(CsvRow row, Airport origin) throws UnusableRowException {
        try {
            Matcher clock = CLOCK.matcher(row.get(scheduledColumn));
            int hhmm =
                    clock.matches() ? Integer.parseInt(clock.group(1) + clock.group(2)) : number(row, scheduledColumn);
            LocalDateTime scheduled =
                    date(row).atStartOfDay().plusMinutes(TimestampParser.minuteOfDay(hhmm / 100, hhmm % 100));
            int delay = row.get(delayColumn).isEmpty() ? 0 : number(row, delayColumn);
            return TimestampParser.inZone(scheduled, origin.zone()).plus(delay, ChronoUnit.MINUTES);
        } catch (DateTimeException e) {
            throw new UnusableRowException(UNREADABLE, "expected a date, a time as HHMM and a delay in minutes");
        }
    }

    private LocalDate date(CsvRow row) throws UnusableRowException {
        return dateColumn == CsvHeader.ABSENT
                ? LocalDate.of(number(row, yearColumn), number(row, monthColumn), number(row, dayColumn))
                : dates.readDate(row, dateColumn);
    }

    /** No field is larger than a year or a delay of some days. */
    private static int number(CsvRow row, int column) throws UnusableRowException {
        return row.wholeNumber(column, Short.MIN_VALUE, Short.MAX_VALUE)
                .orElseThrow(() -> new UnusableRowException(
                        UNREADABLE, BadInputException.quote(row.get(column)) + " is not a whole number in digits"));
    }
}
