package org.ciranda.samples.airtraffic;

import java.time.Instant;
import org.ciranda.samples.airtraffic.Table.Row;

/** A table of {@code departure,origin,destination}, with times local to the origin unless they have an offset. */
record PlainLayout(int originColumn, int destinationColumn, int departureColumn, int cancelledColumn, Timestamps times)
        implements Layout {

    static boolean fits(Header header) {
        return header.has("departure", "origin", "destination");
    }

    static PlainLayout of(Table table) {
        Header header = table.header();
        int departure = header.column("departure");
        return new PlainLayout(
                header.column("origin"),
                header.column("destination"),
                departure,
                header.column("cancell?ed"),
                new Timestamps(table, /* publishedDayFirst= */ false, departure));
    }

    @Override
    public void requireFlown(Row row) throws Unusable {
        if (YES.matcher(row.get(cancelledColumn)).matches()) {
            throw new Unusable("cancelled");
        }
    }

    @Override
    public Instant departure(Row row, Airport origin) throws Unusable {
        return times.read(row, departureColumn, origin.zone());
    }
}
