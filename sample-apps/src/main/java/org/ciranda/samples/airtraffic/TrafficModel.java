package org.ciranda.samples.airtraffic;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static org.ciranda.samples.airtraffic.Assumptions.STEP_MINUTES;

import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.ciranda.samples.BadInputException;
import org.jspecify.annotations.Nullable;

/** The flights, the assumptions and the what-ifs: all that an air-traffic job's results depend on. Immutable. */
public final class TrafficModel implements Serializable {
    private static final long serialVersionUID = 1;

    private final Flights flights;
    private final Capacities capacities;
    private final List<Airport> hubs;
    private final boolean forScenarios;
    /** Kept because every output asks for it, and it takes a pass over all the flights' tracks. */
    private transient @Nullable List<CapacityChange> whatIfsInUse;

    public TrafficModel(Flights flights, Assumptions assumptions) {
        this(flights, new Capacities(flights, assumptions), List.of(), false);
    }

    private TrafficModel(Flights flights, Capacities capacities, List<Airport> hubs, boolean forScenarios) {
        this.flights = flights;
        this.capacities = capacities;
        this.hubs = hubs;
        this.forScenarios = forScenarios;
    }

    /** Keeps the flights that leave on one date. The airports keep the rates that all the flights show. */
    public TrafficModel on(LocalDate date) {
        return new TrafficModel(flights.on(date), capacities, hubs, forScenarios);
    }

    /** Adds a hub to those that the results are about, which by default are all. Other flights still fly. */
    public TrafficModel withHub(Airport hub) {
        requireDestination(hub);
        return new TrafficModel(
                flights,
                capacities,
                Stream.concat(hubs.stream(), Stream.of(hub)).distinct().toList(),
                forScenarios);
    }

    /**
     * Gives one place another rate. A rate of 0 closes it.
     *
     * @param hours such as {@code 14:00-18:00}, on the clocks of the airport or of the flights' airport nearest to the sector; or
     *     null for all the time
     */
    public TrafficModel withRate(Place place, int perHour, @Nullable String hours) {
        Assumptions.requireWithin("a rate", perHour, 0, Assumptions.MAX_RATE);
        if (place instanceof Airport airport) {
            requireDestination(airport);
        }
        Hours when = hours == null ? null : Hours.parse(hours, new PlaceNames(flights).clock(place));
        return new TrafficModel(flights, capacities.with(new CapacityChange(place, perHour, when)), hubs, forScenarios);
    }

    /** The same, with the further assumption that a {@link Planner} makes when it counts a scenario's flights. */
    TrafficModel forScenarios() {
        return new TrafficModel(flights, capacities, hubs, true);
    }

    public Assumptions assumptions() {
        return capacities.assumptions();
    }

    /** The date or dates of the departures, on the origins' clocks. */
    public String dates() {
        return flights.dates();
    }

    /** The assumptions and what-ifs, in sentences for the reader of a result. */
    public List<String> describe() {
        Assumptions assumed = assumptions();
        var lines = new ArrayList<String>();
        lines.add("A sector is %d by %d degrees, and admits %d flights an hour."
                .formatted(assumed.sectorDegrees(), assumed.sectorDegrees(), assumed.sectorEntriesPerHour()));
        lines.add(
                assumed.landingsPerHour() != Assumptions.OWN_RATE
                        ? "An airport lands " + assumed.landingsPerHour() + " flights an hour."
                        : "An airport lands at the airports file's rate, or else at that of its busiest hour in the"
                                + " flights file (at least " + Capacities.LEAST_OBSERVED_RATE + ").");
        lines.add("Flights fly at %d km/h, wait at most %d minutes and detour at most %d. Slots last %d minutes."
                .formatted(assumed.speedKmh(), assumed.groundWaitMinutes(), assumed.detourMinutes(), STEP_MINUTES));
        lines.add("A flight is in the sectors where its positions lie, taken every " + GreatCircleTrack.SAMPLE_KM
                + " km, except those of its two airports.");
        if (forScenarios) {
            lines.add(
                    "The flights of one hub and window share these limits: any of them may land as late as the window's end plus both.");
        }
        if (!hubs.isEmpty()) {
            lines.add("Only the flights to " + hubs.stream().map(Airport::code).collect(joining(", "))
                    + " are shown, but all flights fly.");
        }
        lines.addAll(describeWhatIfs());
        return lines;
    }

    /** Those with the same rate and hours share a sentence. */
    private List<String> describeWhatIfs() {
        var names = new PlaceNames(flights);
        List<CapacityChange> inUse = whatIfsInUse();
        Map<String, String> placesByRate = capacities.changes().stream()
                .collect(groupingBy(
                        change -> change.describeRate()
                                + (inUse.contains(change) ? "" : ", where no flight on time would be then"),
                        LinkedHashMap::new,
                        mapping(change -> names.name(change.place()), joining(", "))));
        return placesByRate.entrySet().stream()
                .map(each -> "What if: " + each.getValue() + ", " + each.getKey() + ".")
                .toList();
    }

    /** Leaves out the what-ifs that no flight would meet if all were on time. */
    synchronized List<CapacityChange> whatIfsInUse() {
        if (capacities.changes().isEmpty()) {
            return List.of();
        }
        if (whatIfsInUse == null) {
            var traffic = new OnTimeTraffic(flights, assumptions());
            whatIfsInUse = capacities.changes().stream()
                    .filter(change -> change.affects(traffic))
                    .toList();
        }
        return whatIfsInUse;
    }

    Flights flights() {
        return flights;
    }

    Capacities capacities() {
        return capacities;
    }

    /** Those that were asked for, if any. */
    List<Airport> hubs() {
        return hubs;
    }

    boolean isAbout(Airport hub) {
        return hubs.isEmpty() || hubs.contains(hub);
    }

    private void requireDestination(Airport airport) {
        if (!flights.destinations().contains(airport)) {
            throw new BadInputException("none of the flights lands at " + airport.code());
        }
    }
}
