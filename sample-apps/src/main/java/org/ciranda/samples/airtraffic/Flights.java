package org.ciranda.samples.airtraffic;

import java.io.Serializable;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Flights in order of departure. They travel to every node, so each takes only eight bytes. */
public final class Flights implements Serializable {
    private static final long serialVersionUID = 1;

    record Route(Airport origin, Airport destination) implements Serializable {}

    private final Route[] routes;
    /** The minute of departure in the high half, so that sorting works, and the index of the route in the low half. */
    private final long[] flights;

    private Flights(Route[] routes, long[] flights) {
        this.routes = routes;
        this.flights = flights;
    }

    public int size() {
        return flights.length;
    }

    List<Route> routes() {
        return List.of(routes);
    }

    /** The flight's index in {@link #routes}. */
    int route(int flight) {
        return (int) flights[flight];
    }

    Airport origin(int flight) {
        return routes[route(flight)].origin();
    }

    Airport destination(int flight) {
        return routes[route(flight)].destination();
    }

    /** Minutes since 1970-01-01T00:00Z. */
    int departure(int flight) {
        return (int) (flights[flight] >> 32);
    }

    /** The airports that some flight uses. */
    List<Airport> airports() {
        return Arrays.stream(routes)
                .flatMap(route -> Stream.of(route.origin(), route.destination()))
                .distinct()
                .toList();
    }

    static final class Builder {
        private final Map<Route, Integer> routes = new LinkedHashMap<>();
        private final LongStream.Builder flights = LongStream.builder();

        Builder add(Airport origin, Airport destination, Instant departure) {
            int route = routes.computeIfAbsent(new Route(origin, destination), unused -> routes.size());
            long minute = Math.floorDiv(departure.getEpochSecond(), 60);
            flights.add((minute << 32) | route);
            return this;
        }

        Flights build() {
            return new Flights(
                    routes.keySet().toArray(Route[]::new),
                    flights.build().sorted().toArray());
        }
    }
}
