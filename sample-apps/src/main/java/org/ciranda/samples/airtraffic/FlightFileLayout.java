package org.ciranda.samples.airtraffic;

import java.time.Instant;
import java.util.regex.Pattern;
import org.ciranda.samples.airtraffic.CsvInputFile.CsvRow;

/** Which columns of one kind of flights file hold a flight's origin, destination and departure. */
interface FlightFileLayout {
    /** How files and spreadsheets write "yes". */
    Pattern YES = Pattern.compile("(?i)1([.,]0*)?|true|yes|y");

    static boolean isKnown(CsvHeader header) {
        return PlainFileLayout.fits(header) || AnacFileLayout.fits(header) || BtsFileLayout.fits(header);
    }

    static FlightFileLayout of(CsvInputFile csv) {
        if (AnacFileLayout.fits(csv.header())) {
            return AnacFileLayout.of(csv);
        }
        return BtsFileLayout.fits(csv.header()) ? BtsFileLayout.of(csv.header()) : PlainFileLayout.of(csv);
    }

    /** Refuses a flight that did not fly from its origin to its destination. */
    void requireFlown(CsvRow row) throws UnusableRowException;

    int originColumn();

    int destinationColumn();

    Instant departure(CsvRow row, Airport origin) throws UnusableRowException;
}
