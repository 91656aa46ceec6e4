package org.ciranda.samples.airtraffic;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;
import org.ciranda.samples.BadInputException;
import org.ciranda.samples.airtraffic.CsvInputFile.CsvRow;

/**
 * The on-time records of the US Bureau of Transportation Statistics. The date is that of the scheduled departure, and
 * the actual one may fall on another, so a flight leaves at its scheduled time plus its delay.
 */
record BtsFileLayout(
        int originColumn,
        int destinationColumn,
        int yearColumn,
        int monthColumn,
        int dayColumn,
        int scheduledColumn,
        int delayColumn,
        int cancelledColumn,
        int divertedColumn)
        implements FlightFileLayout {

    private static final String ORIGIN = "origin(airport)?";
    private static final String DESTINATION = "dest|destinationairport";
    private static final String DAY = "day(ofmonth)?";
    private static final String SCHEDULED = "scheduleddeparture|crsdeptime";
    private static final String UNREADABLE = "unreadable departure time";
    private static final Pattern ZERO_FRACTION = Pattern.compile("[.,]0{1,2}$");

    static boolean fits(CsvHeader header) {
        return header.has(ORIGIN, DESTINATION, "year", "month", DAY, SCHEDULED);
    }

    static BtsFileLayout of(CsvHeader header) {
        return new BtsFileLayout(
                header.column(ORIGIN),
                header.column(DESTINATION),
                header.column("year"),
                header.column("month"),
                header.column(DAY),
                header.column(SCHEDULED),
                header.column("dep(arture)?delay"),
                header.column("cancell?ed"),
                header.column("diverted"));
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
            int hhmm = number(row, scheduledColumn);
            LocalDateTime scheduled = LocalDate.of(
                            number(row, yearColumn), number(row, monthColumn), number(row, dayColumn))
                    .atStartOfDay()
                    .plusMinutes(TimestampParser.minuteOfDay(hhmm / 100, hhmm % 100));
            int delay = row.get(delayColumn).isEmpty() ? 0 : number(row, delayColumn);
            return TimestampParser.inZone(scheduled, origin.zone()).plus(delay, ChronoUnit.MINUTES);
        } catch (DateTimeException e) {
            throw new UnusableRowException(UNREADABLE, "expected a date, a time as HHMM and a delay in minutes");
        }
    }

    /** No field is larger than a year or a delay of some days. Tools that meet empty cells write 5 as 5.0. */
    private static int number(CsvRow row, int column) throws UnusableRowException {
        try {
            return Short.parseShort(ZERO_FRACTION.matcher(row.signed(column)).replaceFirst(""));
        } catch (NumberFormatException e) {
            throw new UnusableRowException(
                    UNREADABLE, BadInputException.quote(row.get(column)) + " is not a whole number in digits");
        }
    }
}
