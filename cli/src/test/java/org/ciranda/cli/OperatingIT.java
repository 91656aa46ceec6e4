package org.ciranda.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.Grid;
import org.ciranda.admin.Home;
import org.ciranda.cli.output.ShortForms;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OperatingIT {
    @AutoClose
    private final Shell shell = new Shell();

    OperatingIT() throws Exception {
        Home.at(shell.home).init("lab");
    }

    @Test
    void aNodeLogsAndCountsWhatItDoesAndTheDoctorFindsOneThatCannotBeDialled() throws Exception {
        Child node = shell.node("--slots", 1, "--threads", "--metrics", 0, "--verbose");
        URI metrics = URI.create(node.await("http://\\S+").group());
        try (Grid client = Grid.builder().home(shell.home).connect()) {
            client.job("sums")
                    .code(getClass())
                    .map(List.of(1, 2, 3), n -> n + n)
                    .await();
        }

        assertThat(metrics).hasHost("127.0.0.1");
        assertThat(Resources.toString(metrics.toURL(), UTF_8).lines())
                .contains("ciranda_slots 1.0", "ciranda_attempts_ended_total{ending=\"result\"} 3.0");
        assertThat(node.err())
                .contains("Taking tasks of job")
                .containsPattern("\\d\\d:\\d\\d:\\d\\d\\S* DEBUG .*Keeping job");
        assertThat(findings(shell.ciranda("doctor", "--json").succeeds(), "ok"))
                .map(line -> line.substring(0, line.indexOf(':')))
                .contains("invite", "grid", "reach", "versions", "database");

        // A port that is taken but not listened on refuses callers, as a firewall does.
        try (Socket wall = new Socket()) {
            wall.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
            String address = "127.0.0.1:" + wall.getLocalPort();
            try (Grid hidden = Grid.builder()
                    .home(shell.home)
                    .listen("127.0.0.1:0")
                    .advertise(address)
                    .start()) {
                node.await("The live nodes are .*" + address);
                Child doctor = shell.ciranda("doctor", "--json");

                assertThat(doctor.status()).isEqualTo(1);
                assertThat(findings(doctor, "problem"))
                        .singleElement()
                        .asString()
                        .contains(
                                ShortForms.id(hidden.self().orElseThrow().id()),
                                address + " cannot be reached from here, " + ShortForms.id(Lab.id(node)),
                                "firewall",
                                "--advertise");
            }
        }
    }

    @Test
    void theDoctorFindsAnExposedKeyNoNodeAndAWrongDatabase() throws Exception {
        for (Path path : List.of(shell.home.getParent(), shell.home, shell.home.resolve("grid.key"))) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
        }

        Child doctor = shell.ciranda("doctor", "--json", "--db", "mysql:nonsense");

        assertThat(doctor.status()).isEqualTo(2);
        assertThat(findings(doctor, "problem"))
                .satisfiesExactly(
                        home -> assertThat(home).contains("Other users can read", "chmod 600", "grid.key"),
                        grid -> assertThat(grid).contains("cannot be reached", "ciranda node"),
                        database -> assertThat(database).contains("database: ", "jdbc:mysql://"));
    }

    private static List<String> findings(Child doctor, String status) throws Exception {
        List<String> lines = new ArrayList<>();
        for (JsonNode finding : doctor.json().get("findings")) {
            if (finding.get("status").asText().equals(status)) {
                lines.add(finding.get("check").asText() + ": "
                        + finding.get("found").asText() + ". "
                        + finding.get("advice").asText());
            }
        }
        return lines;
    }
}
