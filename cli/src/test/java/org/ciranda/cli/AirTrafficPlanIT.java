package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AirTrafficPlanIT {
    @AutoClose
    private final Shell shell = new Shell();

    AirTrafficPlanIT() throws Exception {}

    @Test
    void aPlanKeepsItsWhatIfsAndStatesThem() throws Exception {
        shell.write("flights.csv", """
                departure,origin,destination
                2001-06-29T17:05,ORD,ATL
                2001-06-28T17:05,ORD,ATL
                2001-06-29T17:05,BOS,ORD
                """);

        Child plan = shell.ciranda(
                (Object[]) ("air-traffic --plan --flights flights.csv --date 2001-06-29 --hub ATL --landings ORD=24"
                                + " --close KATL@19:00-20:00 --out out --json")
                        .split(" "));

        JsonNode result = plan.succeeds().json();
        assertThat(result.at("/plan/delay/minutes").asInt()).isEqualTo(35);
        assertThat(result.at("/plan/lowerBound").asInt()).isEqualTo(35);
        assertThat(result.at("/plan/bottlenecks/0/place").asText()).isEqualTo("landing slots at ATL");
        assertThat(result.at("/flights/skipped/on another date").asInt()).isEqualTo(1);
        Path out = shell.folder.resolve("out");
        assertThat(Files.readAllLines(out.resolve("plan.csv")))
                .containsExactly(
                        "flight,origin,destination,departure,wait,detour,landing,status,via",
                        "1,ORD,ATL,2001-06-29T17:05:00-05:00,35,0,2001-06-29T20:01:00-04:00,delayed,");
        assertThat(out.resolve("assumptions.txt"))
                .content()
                .contains("ATL, closed from 19:00 to 20:00 (America/New_York)", "ORD, 24 an hour");
        assertThat(ImageIO.read(out.resolve("plan-map.png").toFile())).isNotNull();
        assertThat(ImageIO.read(out.resolve("plan-chart.png").toFile())).isNotNull();
    }

    @Test
    void aRateWithAThousandsSeparatorIsRefused() throws Exception {
        assertThat(shell.ciranda("demo", "--plan", "--landings", "1,000").failsWith(2))
                .contains("--landings takes a whole number", "1,000");
    }
}
