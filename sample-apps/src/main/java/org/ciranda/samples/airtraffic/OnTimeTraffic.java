package org.ciranda.samples.airtraffic;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Where and when the flights are if each leaves on time and flies its great circle. Immutable. */
final class OnTimeTraffic {
    private static final int NEAR_KM = 100;

    private final Flights flights;
    private final List<GreatCircleTrack> tracks;
    private final Map<Airport, GlobePosition> airports = new HashMap<>();

    OnTimeTraffic(Flights flights, Assumptions assumptions) {
        this.flights = flights;
        this.tracks = flights.routes().stream()
                .map(route -> GreatCircleTrack.of(route, assumptions))
                .toList();
        flights.airports().forEach(airport -> airports.put(airport, airport.position()));
    }

    Flights flights() {
        return flights;
    }

    GreatCircleTrack track(int flight) {
        return tracks.get(flights.route(flight));
    }

    int landingStep(int flight) {
        return Assumptions.stepOf(flights.departure(flight) + track(flight).minutes());
    }

    /** An airport that tells a reader where the sector is. */
    Optional<Airport> landmark(Sector sector) {
        GlobePosition centre = sector.centre();
        return airports.entrySet().stream()
                .filter(airport -> centre.kmTo(airport.getValue()) <= NEAR_KM * sector.degrees())
                .map(Map.Entry::getKey)
                .min(Comparator.comparingDouble((Airport airport) -> centre.kmTo(airport.position()))
                        .thenComparing(Airport::code));
    }

    /** For each sector, how many flights enter it in its busiest hour of the clock. */
    Map<Sector, Integer> peakHourlyEntries() {
        var peaks = new HashMap<Sector, Integer>();
        var entriesByHour = new TreeMap<Integer, Map<Sector, Integer>>();
        for (int flight = 0; flight < flights.size(); flight++) {
            int departure = flights.departure(flight);
            // Flights come in order of departure, so the earlier hours are complete.
            entriesByHour.headMap(Math.floorDiv(departure, 60)).clear();
            for (GreatCircleTrack.SectorEntry entry : track(flight).entries()) {
                int entries = entriesByHour
                        .computeIfAbsent(Math.floorDiv(departure + entry.minute(), 60), hour -> new HashMap<>())
                        .merge(entry.sector(), 1, Integer::sum);
                peaks.merge(entry.sector(), entries, Math::max);
            }
        }
        return peaks;
    }
}
