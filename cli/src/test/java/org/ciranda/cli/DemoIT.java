package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.ciranda.Progress.Share;
import org.ciranda.history.History;
import org.ciranda.history.NodeStatus;
import org.ciranda.history.SiteSummary;
import org.ciranda.samples.airtraffic.Assumptions;
import org.ciranda.samples.airtraffic.BundledFlightDay;
import org.ciranda.samples.airtraffic.FlightFile;
import org.ciranda.samples.airtraffic.Planner;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DemoIT {
    /** Coarse sectors make quick tasks. */
    private static final Assumptions COARSE = new Assumptions(4, 150, Assumptions.OWN_RATE, 720, 120, 30, 30);

    @AutoClose
    private final Shell shell = new Shell();

    DemoIT() throws Exception {}

    @Test
    void everyPolicyGivesTheFlowsOfOneMachineAndTheHistoryKeepsTheJob() throws Exception {
        Child demo = demo("--nodes 3 --tasks 18 --policy hash,wsr,lwsr --out out --json");

        JsonNode result = demo.succeeds().json();
        assertThat(result.get("results").findValuesAsText("flow")).isEqualTo(flows(18));
        assertThat(result.get("policies").findValuesAsText("policy")).containsExactly("hash", "wsr", "lwsr");
        assertThat(result.at("/policies/0/stolen").asInt()).isZero();
        assertThat(result.at("/flights/used").asInt()).isEqualTo(17_548);
        assertThat(Files.readAllLines(shell.folder.resolve("out/air-traffic.csv")))
                .as("the header, and a row for each scenario")
                .hasSize(7);
        assertThat(ImageIO.read(shell.folder.resolve("out/air-traffic.png").toFile()))
                .isNotNull();
        assertThat(demo.err()).doesNotContain("WARN");
        assertThat(shell.temporary).isEmptyDirectory();
        assertThat(shell.home.toFile().list()).allMatch(name -> name.startsWith("history-"));

        JsonNode status = shell.ciranda("status", result.get("job").asText(), "--json")
                .succeeds()
                .json();
        assertThat(status.get("state").asText()).isEqualTo("finished");
        assertThat(status.get("done")).isEqualTo(result.get("done"));
        assertThat(sharesInHistory(result.get("job").asText()))
                .containsExactlyInAnyOrder(new ObjectMapper().treeToValue(result.get("nodes"), Share[].class));
        try (History history = history()) {
            assertThat(history.nodes()).hasSize(3).allMatch(NodeStatus::left);
        }
        assertThat(shell.ciranda("prune", "--older-than", 0, "--json")
                        .succeeds()
                        .out())
                .contains("\"pruned\":4");
    }

    @Test
    void theOtherTransportAndOverlayGiveTheSameFlowsThoughANodeIsKilled() throws Exception {
        Child demo = demo("--nodes 3 --tasks 18 --transport jxta --overlay mesh --json");
        demo.await("Started job");

        assertThat(demo.process().children().findFirst().orElseThrow().destroyForcibly())
                .isTrue();

        assertThat(demo.succeeds().json().get("results").findValuesAsText("flow"))
                .isEqualTo(flows(18));
        assertThat(demo.err()).doesNotContain("jxta", "jboss", "Exception");
        assertThat(shell.temporary).isEmptyDirectory();
    }

    @Test
    void saboteursAreCaughtByNameAndChangeNoFlow() throws Exception {
        Child demo = demo("--nodes 2 --saboteurs 2 --tasks 90 --json");
        List<String> flows = flows(90);

        JsonNode result = demo.succeeds().json();

        assertThat(result.get("results").findValuesAsText("flow")).isEqualTo(flows);
        assertThat(result.get("saboteurs").findValuesAsText("site")).containsExactly("saboteur-1", "saboteur-2");
        assertThat(result.get("saboteurs").findValuesAsText("caught")).containsOnly("true");
        assertThat(result.get("notices"))
                .as("one for each, and one on what checking costs")
                .hasSize(3);
        assertThat(demo.err())
                .contains("saboteur-1 was caught", "saboteur-2 was caught")
                .doesNotContain("WARN");
        assertThat(shell.temporary).isEmptyDirectory();
        try (History history = history()) {
            assertThat(history.sites("demo"))
                    .extracting(SiteSummary::status)
                    .containsExactly("own", "blacklisted", "blacklisted");
        }
    }

    @Test
    void ctrlCCancelsTheJobAndLeavesNothing() throws Exception {
        Child demo = shell.ciranda("demo", "--nodes", 1, "--tasks", 3000);
        demo.await("Started job");
        List<ProcessHandle> nodes = demo.process().descendants().toList();

        demo.interrupt();

        assertThat(demo.status()).isNotZero();
        assertThat(demo.out()).isEmpty();
        assertThat(nodes).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        assertThat(shell.temporary).isEmptyDirectory();
        assertThat(shell.ciranda("jobs", "--json").succeeds().json().findValuesAsText("state"))
                .containsExactly("cancelled");
    }

    @Test
    void theNodesCleanUpAfterADemoThatIsKilled() throws Exception {
        Child demo = shell.ciranda("demo", "--nodes", 2, "--tasks", 3000);
        demo.await("Started job");
        List<ProcessHandle> nodes = demo.process().descendants().toList();
        try {
            demo.signal("KILL");

            // One that has ended has no command, whether or not anybody collects its status.
            demo.until(
                    "the nodes to end",
                    () -> nodes.stream().allMatch(node -> node.info().command().isEmpty()));
            assertThat(nodes).isNotEmpty();
            assertThat(shell.temporary).isEmptyDirectory();
        } finally {
            nodes.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    void theMonitorStaysOpenWhenTheNodesHaveGone() throws Exception {
        assumeTrue(System.getenv("DISPLAY") != null, "The monitor needs a display: use xvfb-run");
        shell.environment.put("DISPLAY", System.getenv("DISPLAY"));
        Child demo = demo("--nodes 1 --tasks 3 --monitor");

        demo.await("ends when you close the monitor");

        assertThat(demo.out()).contains("3 of 3 tasks done");
        assertThat(demo.process().descendants()).isEmpty();
        assertThat(demo.process().isAlive()).isTrue();
    }

    @Test
    void withoutADisplayTheMonitorSaysSo() throws Exception {
        assumeTrue(Files.exists(Path.of("/proc")), "Other systems always have a display");
        assertThat(demo("--nodes 1 --monitor").failsWith(2)).contains("needs a display");
        assertThat(shell.temporary).isEmptyDirectory();
    }

    /** What the monitor shows of the nodes that ran a task. */
    private List<Share> sharesInHistory(String job) {
        try (History history = history()) {
            return history.nodes(job).stream()
                    .filter(node -> node.ran() > 0)
                    .map(node -> new Share(node.id(), node.name(), node.ran(), node.stole()))
                    .toList();
        }
    }

    private History history() {
        File[] files = shell.home.toFile().listFiles((folder, name) -> name.endsWith(".db"));
        return History.open(files[0].toPath());
    }

    /** What one machine finds. */
    private static List<String> flows(int tasks) {
        Planner planner = new Planner(FlightFile.bundled(BundledFlightDay.BUSY).flights(), COARSE);
        return planner.questions(tasks).stream()
                .map(question -> Integer.toString(planner.solve(question).flow()))
                .toList();
    }

    private Child demo(String options) throws Exception {
        return shell.ciranda((Object[]) ("demo --sector-size 4 --sector-entries 150 " + options).split(" "));
    }
}
