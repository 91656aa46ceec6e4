package org.ciranda.samples.airtraffic;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.ciranda.samples.BadInputException;
import org.junit.jupiter.api.Test;

/**
 * An airspace to check on paper. Twelve flights leave EAST at noon, and are due at HUB 19 minutes later.
 *
 * <pre>
 *           NORTH
 *          [1N 1E]
 *     HUB  [0N 1E]  EAST
 *          [1S 1E]
 *           SOUTH
 * </pre>
 *
 * They may wait ten minutes, so there are three take-off times: 12:00, 12:05 and 12:10. A rate of 12 an hour is one
 * flight in each step.
 */
class TinyAirspaceTest {
    private static final Airport HUB = new Airport("HUB", 0.5, 0.5, UTC);
    private static final Airport EAST = new Airport("EAST", 0.5, 2.5, UTC);
    private static final Airport NORTH = new Airport("NORTH", 2.5, 1.5, UTC);
    private static final Airport SOUTH = new Airport("SOUTH", -1.5, 1.5, UTC);
    private static final int PLENTY = 1200;

    private final Flights.Builder flights = twelveFlights(EAST, HUB);

    @Test
    void withPlentyOfRoomEveryFlightLands() {
        Answer answer = solve(flights, PLENTY, PLENTY, 0);
        assertThat(answer.window()).startsWith("2001-06-29 12:00-13:00");
        assertThat(answer.demand()).isEqualTo(12);
        assertThat(answer.flow()).isEqualTo(12);
        assertThat(answer.bottlenecks()).isEmpty();
    }

    @Test
    void theSectorBetweenTakesOneFlightForEachTakeOffTime() {
        Answer answer = solve(flights, 12, PLENTY, 0);
        assertThat(answer.flow()).isEqualTo(3);
        assertThat(answer.describeBottlenecks(9)).isEqualTo("sector 0N 1E 12:00-12:15");
    }

    @Test
    void aCrossingFlightUsesOneOfTheThreeEntries() {
        flights.add(NORTH, SOUTH, at("11:50")); // enters 0N 1E at 12:05
        assertThat(solve(flights, 12, PLENTY, 0).flow()).isEqualTo(2);
    }

    @Test
    void detoursOfEightMinutesOpenTwoMoreSectors() {
        assertThat(solve(twelveFlights(EAST, HUB), 12, PLENTY, 5).flow()).isEqualTo(3);
        Answer answer = solve(flights, 12, PLENTY, 10);
        assertThat(answer.flow()).isEqualTo(9);
        assertThat(answer.bottlenecks())
                .extracting(bottleneck -> bottleneck.sector().toString())
                .containsExactlyInAnyOrder("1N 1E", "0N 1E", "1S 1E");
    }

    @Test
    void twoLandingsInEachStepTakeSix() {
        Answer answer = solve(flights, PLENTY, 24, 0);
        assertThat(answer.flow()).isEqualTo(6);
        assertThat(answer.describeBottlenecks(9)).isEqualTo("landing slots at HUB 12:15-12:30");
    }

    @Test
    void ofTwoEquallyNarrowPlacesTheFirstIsNamed() {
        assertThat(solve(flights, 12, 12, 0).describeBottlenecks(9)).isEqualTo("sector 0N 1E 12:00-12:15");
    }

    @Test
    void theSameHoldsAcrossThe180thMeridian() {
        var crossing = twelveFlights(new Airport("EAST", 0.5, -178.5, UTC), new Airport("HUB", 0.5, 179.5, UTC));
        assertThat(solve(crossing, 12, PLENTY, 10).flow()).isEqualTo(9);
    }

    @Test
    void aSmallFileSaysThatItMakesFewerTasks() {
        var planner = new Planner(flights.build(), Assumptions.DEFAULT);
        assertThat(planner.questions(90)).hasSize(3);
        assertThat(planner.shortfall(90).orElseThrow()).contains("only 3 tasks, not 90");
        assertThat(planner.shortfall(2)).isEmpty();
    }

    @Test
    void assumptionsAreChecked() {
        assertThatThrownBy(() -> solve(flights, 12, -1, 0))
                .isInstanceOf(BadInputException.class)
                .hasMessage("landings an hour must be from 0 to 100000, not -1");
        assertThatThrownBy(() -> solve(flights, 12, 12, 7))
                .hasMessage("the detour must be a multiple of 5 minutes, not 7");
    }

    private static Answer solve(Flights.Builder flights, int entriesPerHour, int landingsPerHour, int detourMinutes) {
        var assumptions = new Assumptions(1, entriesPerHour, landingsPerHour, 720, 60, 10, detourMinutes);
        var planner = new Planner(flights.build(), assumptions);
        List<Answer> answers = planner.questions(3).stream().map(planner::solve).toList();
        return CongestionReport.of(answers).ranking().get(0);
    }

    private static Flights.Builder twelveFlights(Airport origin, Airport hub) {
        var flights = new Flights.Builder();
        for (int i = 0; i < 12; i++) {
            flights.add(origin, hub, at("12:00"));
        }
        return flights;
    }

    private static Instant at(String time) {
        return Instant.parse("2001-06-29T" + time + ":00Z");
    }
}
