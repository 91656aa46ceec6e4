package org.ciranda.samples.airtraffic;

import java.time.Instant;
import org.ciranda.samples.airtraffic.CsvInputFile.CsvRow;

/** A table of {@code departure,origin,destination}, with times local to the origin unless they have an offset. */
record PlainFileLayout(
        int originColumn, int destinationColumn, int departureColumn, int cancelledColumn, TimestampParser times)
        implements FlightFileLayout {

    static boolean fits(CsvHeader header) {
        return header.has("departure", "origin", "destination");
    }

    static PlainFileLayout of(CsvInputFile csv) {
        CsvHeader header = csv.header();
        int departure = header.column("departure");
        return new PlainFileLayout(
                header.column("origin"),
                header.column("destination"),
                departure,
                header.column("cancell?ed"),
                new TimestampParser(csv, /* publishedDayFirst= */ false, departure));
    }

    @Override
    public void requireFlown(CsvRow row) throws UnusableRowException {
        if (YES.matcher(row.get(cancelledColumn)).matches()) {
            throw new UnusableRowException("cancelled");
        }
    }

    @Override
    public Instant departure(CsvRow row, Airport origin) throws UnusableRowException {
        return times.read(row, departureColumn, origin.zone());
    }
}
