package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.ciranda.history.History;
import org.ciranda.history.Status;
import org.ciranda.history.TaskQuery;
import org.ciranda.history.testing.MySqlServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A job's life on a grid. Its one node has no slot, so a job waits until the test adds a node that has. */
class JobsIT {
    private static final String AWKWARD_NAME = "=1+1 <html><b>x '; DROP TABLE job \033[2J";

    @AutoClose
    private final Shell shell = new Shell();

    JobsIT() throws Exception {}

    @BeforeEach
    void writeANetwork() throws Exception {
        shell.write("a.max", "p max 3 2\nn 1 s\nn 3 t\na 1 2 5\na 2 3 3\n");
    }

    @Test
    void aDetachedJobOutlivesItsWatchersAndAnotherHomeSeesIt() throws Exception {
        Child idle = startIdleGrid();
        Child interrupted = shell.ciranda("max-flow", "a.max");
        String first = interrupted.await("Started job (\\w+)").group(1);
        interrupted.await("The job waits: .*slot");
        interrupted.interrupt();
        interrupted.await("Cancelled job " + first);

        String unwanted = detach("unwanted");
        assertThat(shell.ciranda("cancel", unwanted).succeeds().out()).contains("is cancelled");
        assertThat(shell.ciranda("forget", unwanted).succeeds().out()).contains("is forgotten");
        assertThat(shell.ciranda("jobs").succeeds().out()).contains(first).doesNotContain(unwanted);

        String job = detach(AWKWARD_NAME);
        Child watcher = shell.ciranda("attach", job);
        watcher.await("The job waits");
        watcher.interrupt();
        watcher.status();
        assertThat(shell.ciranda("status", job).succeeds().out())
                .contains("running", "waits", "=1+1 <html><b>x '; DROP TABLE job")
                .doesNotContain("\033");

        Child worker = shell.node("--slots", 1);
        JsonNode result = shell.ciranda("attach", job, "--json").succeeds().json();
        assertThat(result.findValuesAsText("flow")).containsExactly("3", "3", "3");

        shell.ciranda("invite", "--out", "lab.invite").succeeds();
        shell.ciranda("monitor", "--home", "laptop", "--invite", "lab.invite", "--screenshot", "job.png")
                .succeeds();
        assertThat(ImageIO.read(shell.folder.resolve("job.png").toFile())).isNotNull();

        List.of(idle, worker).forEach(Child::destroy);
        Child jobs = shell.ciranda("jobs", "--home", "laptop", "--invite", "lab.invite", "--json");
        JsonNode newest = jobs.succeeds().json().at("/jobs/0");
        assertThat(jobs.err()).contains("cannot be reached");
        assertThat(newest.get("name").asText()).isEqualTo(AWKWARD_NAME);
        assertThat(newest.get("done").asInt()).isEqualTo(3);
    }

    @Test
    void aJobDoesNotWaitForMySqlAndTheHistoryEndsComplete() throws Exception {
        MySqlServer server = MySqlServer.shared();
        String url = server.newDatabase();
        startIdleGrid();
        Child command = shell.ciranda("max-flow", "a.max", "--db", url, "--json");
        command.await("The job waits");

        server.stop();
        shell.node("--slots", 1);
        String job = command.succeeds().json().get("job").asText();
        server.start();

        Files.writeString(shell.home.resolve("settings.properties"), "db = " + url);
        assertThat(shell.ciranda("jobs", "--history").succeeds().out()).contains(job, "finished");
        try (History history = History.open(url, shell.folder)) {
            assertThat(history.tasks(job, TaskQuery.ALL, 0, 10).tasks())
                    .hasSize(3)
                    .allMatch(task -> task.status() == Status.DONE);
        }

        shell.environment.put("CIRANDA_DB_PASSWORD", "not the password");
        assertThat(shell.ciranda("max-flow", "a.max").failsWith(2))
                .contains("Access denied")
                .doesNotContain("not the password");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aJobThatWaitsForItsTurnSaysBehindWhich() throws Exception {
        shell.ciranda("init").succeeds();
        Child node = shell.node("--slots", 1);
        shell.ciranda("run", "--detach", "--name", "hog", "--", "sleep", ":::", 600)
                .succeeds();
        node.until("the first job runs", () -> status("hog").contains("1 running"));

        detach("small");

        node.until("the second job waits", () -> status("small").contains("waits    for its turn"));
        assertThat(status("small")).contains("other jobs use 1 of this site's 1 slots. Also running: hog");
        assertThat(status("hog")).doesNotContain("waits");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aStrandedJobsTasksAreNotTakenFromAHistoryThatIsBehind() throws Exception {
        try (Lab lab = new Lab(3)) {
            Path gate = lab.shell.folder.resolve("gate");
            String script = "until [ -e \"$0\" ]; do sleep 0.1; done; sleep $1";
            lab.shell.ciranda("invite", "--out", "lab.invite").succeeds();
            lab.shell.ciranda("join", "--home", "laptop", "lab.invite").succeeds();
            String job = lab.shell
                    .ciranda(
                            "run",
                            "--home",
                            "laptop",
                            "--detach",
                            "--json",
                            "--",
                            "sh",
                            "-c",
                            script,
                            gate,
                            ":::",
                            0,
                            600)
                    .succeeds()
                    .json()
                    .get("job")
                    .asText();
            Files.createFile(gate);
            lab.until("a row has ended", () -> lab.client.status(job).done() == 1);

            String keeper = lab.client.status(job).keeper().orElseThrow();
            lab.nodes.stream().filter(node -> !Lab.id(node).equals(keeper)).forEach(Child::destroy);
            lab.until("the job is stranded", () -> lab.client.status(job).stranded());

            assertThat(lab.shell
                            .ciranda("status", job, "--home", "laptop")
                            .succeeds()
                            .out())
                    .contains("2, of which 1 done")
                    .doesNotContain("2 running", "2 waiting", "1 running, 1 waiting");
        }
    }

    private String status(String job) throws Exception {
        return shell.ciranda("status", job).succeeds().out();
    }

    private Child startIdleGrid() throws Exception {
        shell.ciranda("init").succeeds();
        return shell.node("--slots", 0);
    }

    private String detach(String name) throws Exception {
        Child command = shell.ciranda("max-flow", "a.max", "--detach", "--name", name, "--json");
        assertThat(command.succeeds().json()).hasSize(1);
        return command.json().get("job").asText();
    }
}
