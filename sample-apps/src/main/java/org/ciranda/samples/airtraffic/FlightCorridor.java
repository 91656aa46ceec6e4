package org.ciranda.samples.airtraffic;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The sectors that a scenario's flights may use, numbered from the hub's own, and the moves between them.
 *
 * <p>Every move gets nearer to the hub, so no flight circles. The straightest move out of a sector is always open and
 * is on time. Another is open if it stays within the detour limit of some origin, and costs the time that it adds.
 */
final class FlightCorridor {
    static final int HUB = 0;
    static final int OUTSIDE = -1;

    record SectorMove(int from, int to, int delaySteps) {}

    private record Origin(GlobePosition position, double kmToHub) {}

    private final Assumptions assumptions;
    private final GlobePosition hub;
    private final List<Origin> origins;
    private final List<Sector> sectors = new ArrayList<>();
    private final Map<Sector, Integer> indexes = new HashMap<>();
    private final List<SectorMove> moves = new ArrayList<>();

    FlightCorridor(Sector hubSector, Collection<Sector> originSectors, Assumptions assumptions) {
        this.assumptions = assumptions;
        this.hub = hubSector.centre();
        this.origins = originSectors.stream()
                .distinct()
                .map(Sector::centre)
                .map(centre -> new Origin(centre, centre.kmTo(hub)))
                .toList();
        include(hubSector);
        originSectors.forEach(this::include);
        for (int index = HUB + 1; index < sectors.size(); index++) {
            addMovesFrom(index);
        }
    }

    int size() {
        return sectors.size();
    }

    Sector sector(int index) {
        return sectors.get(index);
    }

    /** The sector's number, or {@link #OUTSIDE}. */
    int indexOf(Sector sector) {
        return indexes.getOrDefault(sector, OUTSIDE);
    }

    List<SectorMove> moves() {
        return moves;
    }

    /** How many steps before its landing a flight enters this sector, if it loses no more time. */
    int stepsToHub(int index) {
        double halfSectorKm = Math.toRadians(assumptions.sectorDegrees() / 2.0) * GlobePosition.EARTH_RADIUS_KM;
        return index == HUB ? 0 : assumptions.stepsToFly(sector(index).centre().kmTo(hub) + halfSectorKm);
    }

    private void addMovesFrom(int index) {
        record Option(Sector sector, GlobePosition centre, double kmLeft, double kmInAll) {}
        GlobePosition here = sector(index).centre();
        double kmFromHere = here.kmTo(hub);
        var options = new ArrayList<Option>();
        double shortest = Double.MAX_VALUE;
        for (Sector neighbour : sector(index).neighbours()) {
            GlobePosition centre = neighbour.centre();
            double kmLeft = centre.kmTo(hub);
            if (kmLeft < kmFromHere) {
                var option = new Option(neighbour, centre, kmLeft, here.kmTo(centre) + kmLeft);
                options.add(option);
                shortest = Math.min(shortest, option.kmInAll());
            }
        }
        for (Option option : options) {
            double extraKm = option.kmInAll() - shortest;
            if (extraKm == 0 || isWithinDetour(option.centre(), option.kmLeft())) {
                moves.add(new SectorMove(index, include(option.sector()), assumptions.stepsToFly(extraKm)));
            }
        }
    }

    private boolean isWithinDetour(GlobePosition via, double kmLeft) {
        for (Origin origin : origins) {
            double extraKm = origin.position().kmTo(via) + kmLeft - origin.kmToHub();
            if (assumptions.minutesToFly(extraKm) <= assumptions.detourMinutes()) {
                return true;
            }
        }
        return false;
    }

    private int include(Sector sector) {
        return indexes.computeIfAbsent(sector, added -> {
            sectors.add(added);
            return sectors.size() - 1;
        });
    }
}
