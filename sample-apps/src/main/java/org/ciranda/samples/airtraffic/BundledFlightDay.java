package org.ciranda.samples.airtraffic;

import java.util.Locale;

/** The bundled days of United States domestic flights: the quietest and the busiest of January to June 2001. */
public enum BundledFlightDay {
    QUIET("2001-05-27"),
    BUSY("2001-06-29");

    private final String date;

    BundledFlightDay(String date) {
        this.date = date;
    }

    public String date() {
        return date;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
