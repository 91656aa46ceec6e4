package org.ciranda.samples.airtraffic;

import java.io.Serializable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A place where flights start and end.
 *
 * @param code its IATA code, or its ICAO code if it has no other
 * @param zone null if no airports file gave one
 */
public record Airport(
        String code,
        double latitude,
        double longitude,
        @Nullable ZoneId zone) implements Serializable {
    GlobePosition position() {
        return GlobePosition.of(latitude, longitude);
    }

    /** What the airport's clocks show, or UTC if that is not known. */
    ZonedDateTime timeAt(int epochMinute) {
        return Instant.ofEpochSecond(60L * epochMinute).atZone(zone == null ? ZoneOffset.UTC : zone);
    }
}
