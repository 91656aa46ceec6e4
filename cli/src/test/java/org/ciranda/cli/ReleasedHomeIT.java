package org.ciranda.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.ciranda.Attachment;
import org.ciranda.Grid;
import org.ciranda.GridBuilder;
import org.ciranda.Job;
import org.ciranda.JobInfo;
import org.ciranda.Node;
import org.ciranda.Outcome;
import org.ciranda.TaskFailedException;
import org.ciranda.event.JobState;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/**
 * The jobs in a home of the {@linkplain Released release}, on today's nodes. Two nodes are in this JVM and only hold
 * logs. The third is a {@code ciranda node}, whose workers run the release's code.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(240) // Only ever used up by a job that cannot go on.
class ReleasedHomeIT {
    private final Shell shell = new Shell();
    private final URLClassLoader program = new URLClassLoader(
            new URL[] {Released.FILES.resolve("survey.jar").toUri().toURL()},
            getClass().getClassLoader());
    private final List<Grid> grids = new ArrayList<>();
    private Child node;
    private Grid client;

    ReleasedHomeIT() throws Exception {}

    @BeforeAll
    void openTheHome() throws Exception {
        Released.installHome(shell);
        Released.copy(Released.FILES.resolve("sweep"), shell.folder, path -> path);
        // So that the row which failed succeeds when it is run again.
        shell.environment.put("MENDED", "yes");
        start("none");
    }

    @AfterAll
    void close() throws Exception {
        try (shell;
                program) {
            closeGrids();
        }
    }

    @Test
    void theNodesKeepTheirIds() {
        assertThat(client.nodes())
                .extracting(Node::id)
                .containsExactly(Released.NODE_1, Released.NODE_2, Released.NODE_3);
    }

    @Test
    void aFinishedJobHasItsResultsFailuresAndAttachments() throws Exception {
        Job<Object> job = attach("finished survey");

        assertThat(job.outcomes()).hasSize(4).allSatisfy(outcome -> {
            assertThat(outcome.node()).contains(Released.NODE_1);
            assertThat(outcome.took()).isBetween(Duration.ofNanos(1), Duration.ofMillis(152));
        });
        assertFirstFourPlots(job);
    }

    @Test
    void anUnfinishedJobGoesOnFromItsCheckpoint() throws Exception {
        Job<Object> job = attach("unfinished survey");

        assertThat(job.outcomes()).hasSize(6);
        assertFirstFourPlots(job);
        assertArea(job, 4, "size=250, early=false, resumedAt=41");
        assertArea(job, 5, "size=360, early=false, resumedAt=0");
        assertThat(info("unfinished survey").holders())
                .containsExactlyInAnyOrder(Released.NODE_1, Released.NODE_2, Released.NODE_3);
    }

    @Test
    void valuesOfEveryFormAreReadAsResultsAndAsInputs() {
        for (String name : List.of("finished echo", "unfinished echo")) {
            List<Object> values = attach(name).await();

            assertThat(values.subList(0, 11))
                    .as(name)
                    .containsExactly(
                            null,
                            7,
                            -8L,
                            0.5,
                            true,
                            "ação",
                            new byte[] {1, 2},
                            new int[] {3},
                            new long[] {4},
                            new double[] {5.5},
                            List.of("a", 1));
            assertThat(values).hasSize(12).last().hasToString("Point[x=6, y=7]");
        }
        assertThat(info("unfinished echo").allocation()).isEqualTo("ws");
    }

    @Test
    void tasksThatWereSubmittedOneAtATimeRun() {
        assertThat(attach("unfinished submit").await()).containsExactly("hello from a task");

        // Its submitter never said that these were all, so the job itself does not end.
        try (Stream<Outcome<Object>> outcomes = attach("unfinished executor").streamOutcomes()) {
            assertThat(outcomes.limit(2))
                    .extracting(Outcome::index, Outcome::result, Outcome::printed)
                    .containsExactlyInAnyOrder(tuple(0L, 42L, ""), tuple(1L, null, "an action\n"));
        }
    }

    @Test
    void jobsThatOtherSitesWorkedOnHaveTheRightResults() {
        List<Long> squares = LongStream.range(0, 40).map(n -> n * n).boxed().toList();
        for (String name : List.of("with partner", "with partner again", "with visitor", "with forger")) {
            assertThat(attach(name).await()).as(name).isEqualTo(squares);
        }
        assertThat(attach("with visitor").outcomes())
                .filteredOn(outcome -> outcome.node().orElseThrow().equals(Released.VISITORS_NODE))
                .hasSize(4);
    }

    @Test
    void aCancelledJobAndACollectedOneKeepTheirCounts() {
        assertThat(List.of(info("cancelled"), info("collected")))
                .extracting(JobInfo::id, JobInfo::state, JobInfo::tasks, JobInfo::done, JobInfo::note)
                .containsExactly(
                        tuple("1d4b7733bc55d7c0", JobState.CANCELLED, 2L, 0L, "a user cancelled it"),
                        tuple("721982d79415d7c0", JobState.FINISHED, 3L, 3L, ""));
    }

    @Test
    void attachBringsTheFilesOfAFinishedRun() throws Exception {
        Child attach = shell.ciranda("attach", info("finished run").id(), "--out", "finished", "--json");

        assertThat(attach.status()).as("%s", attach).isEqualTo(1);
        JsonNode rows = attach.json().get("results");
        assertThat(rows.findValuesAsText("exit")).containsExactly("0", "3", "0", "0");
        assertThat(rows.at("/1/error").asText()).contains("exit status 3");
        Path out = shell.folder.resolve("finished");
        assertRow(out, 1, "rate 0.1, seed 1, go, early");
        assertThat(out.resolve("2/stderr")).hasContent("no such rate");
        assertRow(out, 3, "rate 0.5, seed 3, go, early");
        assertRow(out, 4, "rate 0.9, seed 4, go, early");
        assertThat(out.resolve("4/weights.txt")).hasContent("weights\n".repeat(8400));
        assertThat(out.resolve("results.csv")).content(UTF_8).contains("row,rate,seed,exit", "2,bad,2,3,");
    }

    @Test
    void resumeTakesUpAnUnfinishedRunAndRunsItsFailedRowAgain() throws Exception {
        JobInfo job = info("unfinished run");
        String line = "--input sweep.csv --file fit.sh --output model.txt --output w*.txt --env MODE=wait"
                + " --out detached --resume";
        Child run = shell.run(Arrays.asList(line.split(" ")), "sh", "fit.sh", "{rate}", "{seed}");

        assertThat(run.succeeds().err()).contains("Taking up job " + job.id(), "3 of 4 rows are done already");
        Path out = shell.folder.resolve("detached");
        assertRow(out, 1, "rate 0.1, seed 1, wait, early");
        assertRow(out, 2, "rate bad, seed 2, wait, late");
        assertRow(out, 3, "rate 0.5, seed 3, wait, late");
        assertRow(out, 4, "rate 0.9, seed 4, wait, late");
        assertThat(out.resolve("4/weights.txt")).hasContent("weights\n".repeat(8400));
        assertThat(client.status(job.id()))
                .extracting(JobInfo::state, JobInfo::done, JobInfo::failed)
                .containsExactly(JobState.FINISHED, 3L, 1L);
    }

    @Test
    void attachPrintsTheResultsOfTheSampleCommands() throws Exception {
        Child flows = shell.ciranda("attach", info("max-flow").id(), "--json");
        Child traffic = shell.ciranda("attach", info("air-traffic").id(), "--json");

        JsonNode results = flows.succeeds().json().get("results");
        assertThat(results.findValuesAsText("file")).containsOnly("tiny.max");
        assertThat(results.findValuesAsText("algorithm")).containsExactly("edmonds-karp", "dinic", "preflow-push");
        assertThat(results.findValuesAsText("flow")).containsExactly("3", "3", "3");
        results = traffic.succeeds().json().get("results");
        assertThat(results.findValuesAsText("hub")).containsExactly("ATL", "ATL", "ATL");
        assertThat(results.findValuesAsText("demand")).containsOnly("2");
        assertThat(results.findValuesAsText("flow")).containsOnly("0");
        assertThat(results.at("/0/bottlenecks").toString()).contains("landing slots at ATL");
    }

    /** By now each unfinished job's log has records of the release and of today. */
    @Test
    @Order(Integer.MAX_VALUE)
    void theHomeOpensASecondTime() throws Exception {
        attach("unfinished survey").outcomes();
        closeGrids();
        node.interrupt();
        node.status();
        start("burst");

        aFinishedJobHasItsResultsFailuresAndAttachments();
        anUnfinishedJobGoesOnFromItsCheckpoint();
        aCancelledJobAndACollectedOneKeepTheirCounts();
    }

    private void start(String courtesy) throws Exception {
        // It comes first, so that it gets the first folder, where the courtesy policies have left what they learned.
        node = shell.node("--slots", 2, "--heap", "64m", "--label", "later", "--courtesy", courtesy);
        assertThat(node.err()).doesNotContain("WARN", "ERROR");
        for (int i = 0; i < 2; i++) {
            grids.add(Grid.builder()
                    .home(shell.home)
                    .listen("127.0.0.1:0")
                    .slots(0)
                    .steady()
                    .start());
        }
        GridBuilder withCodec = (GridBuilder)
                program.loadClass("org.example.Survey").getMethod("builder").invoke(null);
        client = withCodec.home(shell.home).connect();
        grids.add(0, client);
        node.until("one ring", () -> client.nodes().size() == 3);
    }

    private void closeGrids() {
        grids.forEach(Grid::close);
        grids.clear();
    }

    private JobInfo info(String name) {
        List<JobInfo> jobs = client.jobs();
        return jobs.stream()
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No job " + name + " among " + jobs));
    }

    private Job<Object> attach(String name) {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(program);
        try {
            return client.attach(info(name).id());
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** These four had their outcomes when the home was stored. */
    private static void assertFirstFourPlots(Job<Object> job) throws Exception {
        assertArea(job, 0, "size=10, early=true, resumedAt=0");
        assertArea(job, 1, "size=40, early=true, resumedAt=0");

        TaskFailedException flooded = job.outcomes().get(2).failure().orElseThrow();
        assertThat(flooded.getCause().getClass().getName()).isEqualTo("org.example.Survey$Flooded");
        assertThat(flooded.getCause())
                .hasMessage("plot 2 is under water")
                .hasCause(new ArithmeticException("too deep"));
        assertThat(flooded.details()).contains("plot 2 is under water", "org.example.Survey.measure");
        assertThat(job.outcomes().get(2).printed()).isEqualTo("measuring plot 2\n");

        Throwable standIn = job.outcomes().get(3).failure().orElseThrow().getCause();
        assertThat(standIn).hasMessage("org.example.Survey$Tangled: plot 3 is overgrown");
        assertThat(standIn.getStackTrace()[0].getMethodName()).isEqualTo("measure");
    }

    private static void assertArea(Job<Object> job, int plot, String fields) throws Exception {
        Outcome<Object> outcome = job.outcomes().get(plot);
        Object area = outcome.result();
        assertThat(area.toString()).startsWith("Area[number=" + plot + ", " + fields + ", map=");
        assertThat(outcome.printed()).isEqualTo("measuring plot " + plot + "\n");
        try (InputStream map =
                job.open((Attachment) area.getClass().getMethod("map").invoke(area))) {
            assertThat(new String(map.readAllBytes(), UTF_8)).isEqualTo(("map of plot " + plot + "\n").repeat(20));
        }
    }

    private static void assertRow(Path out, int row, String line) {
        assertThat(out.resolve(row + "/stdout")).hasContent(line);
        assertThat(out.resolve(row + "/model.txt")).hasContent(line);
    }
}
