package org.ciranda.samples.airtraffic;

import java.time.Instant;
import java.util.regex.Pattern;
import org.ciranda.samples.airtraffic.Table.Row;

/** Where one kind of flights file keeps the facts of a flight. */
interface Layout {
    /** How files and spreadsheets write "yes". */
    Pattern YES = Pattern.compile("(?i)1([.,]0*)?|true|yes|y");

    static boolean isKnown(Header header) {
        return PlainLayout.fits(header) || AnacLayout.fits(header) || BtsLayout.fits(header);
    }

    static Layout of(Table table) {
        if (AnacLayout.fits(table.header())) {
            return AnacLayout.of(table);
        }
        return BtsLayout.fits(table.header()) ? BtsLayout.of(table.header()) : PlainLayout.of(table);
    }

    /** Refuses a flight that did not fly from its origin to its destination. */
    void requireFlown(Row row) throws Unusable;

    int originColumn();

    int destinationColumn();

    Instant departure(Row row, Airport origin) throws Unusable;
}
