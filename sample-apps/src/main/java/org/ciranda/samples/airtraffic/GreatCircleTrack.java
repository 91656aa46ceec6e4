package org.ciranda.samples.airtraffic;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * A route flown along its great circle.
 *
 * @param minutes from take-off to landing
 * @param entries the sectors on the way. Those of the two airports are left out: there the flight is below the airways
 */
record GreatCircleTrack(int minutes, List<SectorEntry> entries) {
    private static final int SAMPLE_KM = 20;

    /** A sector, and how many minutes after take-off the flight enters it. */
    record SectorEntry(Sector sector, int minute) {}

    static GreatCircleTrack of(Flights.Route route, Assumptions assumptions) {
        int degrees = assumptions.sectorDegrees();
        GlobePosition from = route.origin().position();
        GlobePosition to = route.destination().position();
        double length = from.kmTo(to);

        var seen = new HashSet<Sector>();
        seen.add(Sector.containing(route.origin(), degrees));
        seen.add(Sector.containing(route.destination(), degrees));
        var entries = new ArrayList<SectorEntry>();
        for (int km = SAMPLE_KM; km < length; km += SAMPLE_KM) {
            GlobePosition position = from.toward(to, km, length);
            Sector sector = Sector.containing(position.latitude(), position.longitude(), degrees);
            if (seen.add(sector)) {
                entries.add(new SectorEntry(sector, (int) assumptions.minutesToFly(km)));
            }
        }
        return new GreatCircleTrack((int) Math.round(assumptions.minutesToFly(length)), List.copyOf(entries));
    }
}
