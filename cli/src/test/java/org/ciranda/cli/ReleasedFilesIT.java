package org.ciranda.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.ciranda.GridException;
import org.ciranda.Invite;
import org.ciranda.Node;
import org.ciranda.Site;
import org.ciranda.comm.Bytes;
import org.ciranda.history.History;
import org.ciranda.history.TaskQuery;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.Sample;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** All that the {@linkplain Released release} stored besides its jobs' logs. One node of its home runs in this JVM. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(240)
class ReleasedFilesIT {
    private final Shell shell = new Shell();
    private final Diary diary = new Diary();
    private final Almanac almanac = new Almanac();
    private JsonNode newcomersInvite;
    private Grid node;

    ReleasedFilesIT() throws Exception {}

    @BeforeAll
    void openTheHome() throws Exception {
        Released.installHome(shell);
        newcomersInvite = shell.ciranda("invite", "--guest", "newcomer", "--json")
                .succeeds()
                .json();
        node = Grid.builder()
                .home(shell.home)
                .listen("127.0.0.1:0")
                .slots(1)
                .workerProcesses()
                .policy(almanac)
                .policy(diary)
                .courtesy("diary")
                .start();
    }

    @AfterAll
    void close() throws Exception {
        try (shell) {
            if (node != null) {
                node.close();
            }
        }
    }

    @Test
    void theInvitesAdmitTheirSitesButNotTheExpelledOne() {
        for (String site : List.of("lab", "visitor")) {
            Invite invite = Invite.read(Released.FILES.resolve(site + ".invite"));

            assertThat(invite.site()).isEqualTo(site);
            assertThat(invite.addresses()).containsExactly("127.0.0.1:4");
            assertAdmits(invite);
        }
        assertThatThrownBy(() -> assertAdmits(Invite.read(Released.FILES.resolve("gone.invite"))))
                .isInstanceOf(GridException.class)
                .hasMessageContaining("expelled");
    }

    @Test
    void theGridsKeyAdmitsANewSiteAtTheAddressesLastKnown() {
        Invite invite = Invite.parse(newcomersInvite.get("invite").asText());

        assertThat(invite.addresses())
                .containsExactlyInAnyOrder("127.0.0.1:4", "127.0.0.1:6", "127.0.0.1:8", "127.0.0.1:10");
        assertAdmits(invite);
    }

    @Test
    void theLedgerHasItsRulingsAndBalances() {
        List<Site> sites = node.sites();

        assertThat(sites)
                .extracting(
                        Site::name,
                        Site::status,
                        Site::results,
                        Site::passed,
                        Site::received,
                        Site::given,
                        Site::balance)
                .containsExactly(
                        tuple("lab", Site.Status.OWN, 0L, 0L, ZERO, ZERO, ZERO),
                        tuple("partner", Site.Status.TRUSTED, 0L, 0L, ofMillis(3991), ofMillis(3011), ofMillis(1985)),
                        tuple("visitor", Site.Status.GUEST, 28L, 24L, ofMillis(2810), ZERO, ofMillis(2810)),
                        tuple("forger", Site.Status.BLACKLISTED, 0L, 0L, ZERO, ZERO, ZERO),
                        tuple("gone", Site.Status.EXPELLED, 0L, 0L, ZERO, ZERO, ZERO),
                        tuple("newcomer", Site.Status.GUEST, 0L, 0L, ZERO, ZERO, ZERO));
        assertThat(sites.get(1).id()).isEqualTo("ed8b2c8b0f264a3f34aec3c4b0c2cf2e922c4898");
        assertThat(sites.get(1).power()).isBetween(1.0993, 1.0994);
    }

    /** The machine had been off on a Monday from 00:10 to 06:10. */
    @Test
    void theNodeRecallsItsOwnersHabitsAndWhatItsPolicyLearned() throws Exception {
        var job = node.job("never placed")
                .allocation("almanac")
                .code(Almanac.class)
                .map(List.of(1), n -> n);

        assertThat(almanac.hoursFree.get()).containsExactly(2L, 0L, 0L, 162L);
        assertThat(diary.recalled.get()).isEqualTo("the owner comes at nine");
        job.cancel();
    }

    @Test
    void theHistoryHasEveryJobTaskAndAttempt() throws Exception {
        Path file = Released.copy(
                Released.FILES.resolve("home/history-desk.db"), shell.folder.resolve("history.db"), path -> path);
        try (History history = History.open(file)) {
            assertJobs(history);
            assertThat(history.sites("lab"))
                    .extracting(s -> s.name() + " " + s.status(), s -> s.passed(), s -> s.given(), s -> s.balance())
                    .containsExactly(
                            tuple("lab own", 0L, 0L, 0L),
                            tuple("forger blacklisted", 0L, 0L, 0L),
                            tuple("gone expelled", 0L, 0L, 0L),
                            tuple("partner trusted", 0L, 3_011_000L, 1_985_000L),
                            tuple("visitor guest", 24L, 0L, 2_810_000L));
            assertThat(history.nodes("416194a60bd5d7c0"))
                    .extracting(n -> n.id(), n -> n.site(), n -> n.address(), n -> n.ran(), n -> n.busy())
                    .containsExactly(
                            tuple(Released.PARTNERS_NODE, "partner", "127.0.0.1:10", 20L, 2_011_665L),
                            tuple(Released.NODE_1, "lab", "127.0.0.1:4", 20L, 2_006_028L));
        }
    }

    @Test
    void theCommandFindsTheHistoryInTheHome() throws Exception {
        JsonNode jobs = shell.ciranda("jobs", "--history", "--json").succeeds().json();

        assertThat(jobs.findValuesAsText("name"))
                .hasSize(16)
                .startsWith("unfinished run")
                .endsWith("finished survey");
    }

    @Test
    void aSpoolFillsAnEmptyHistory() throws Exception {
        Path spool = Released.copy("spooled.db-spool", shell);
        try (History history = History.open(shell.folder.resolve("spooled.db"))) {
            assertThat(history.flush(Duration.ofMinutes(2))).isTrue();

            assertJobs(history);
            assertThat(history.sites("lab"))
                    .extracting(s -> s.name(), s -> s.credibility(), s -> s.results(), s -> s.passed(), s -> s.given())
                    .containsExactly(tuple("lab", 1.0, 0L, 0L, 0L), tuple("visitor", 0.9, 9L, 8L, 5L));
        }
        assertThat(spool).isEmptyDirectory();
    }

    /** Row 1 is done, row 2 failed, and the table has gained two more. */
    @Test
    void resumeRunsOnlyTheRowsThatAFolderLacks() throws Exception {
        Released.copy(Released.FILES.resolve("sweep"), shell.folder, path -> path);
        shell.write("fit.sh", "echo \"today $2\" | tee model.txt");
        String line = "--home alone --input sweep.csv --file fit.sh --output model.txt --output w*.txt --env MODE=go"
                + " --out stopped --resume";
        Child run = shell.run(Arrays.asList(line.split(" ")), "sh", "fit.sh", "{rate}", "{seed}");

        assertThat(run.succeeds().err()).contains("1 of 4 rows are done already");
        Path out = shell.folder.resolve("stopped");
        assertThat(out.resolve("1/model.txt")).hasContent("rate 0.1, seed 1, go, late");
        for (int row = 2; row <= 4; row++) {
            assertThat(out.resolve(row + "/model.txt")).hasContent("today " + row);
        }
        assertThat(out.resolve("results.csv"))
                .content(UTF_8)
                .hasLineCount(5)
                .contains("1,0.1,1,0,0.046,8d3eeeb9ef3aa8a12c7b343c7ed2f433cfb4dff0,,\"rate 0.1, seed 1, go, late\"");
    }

    private void assertAdmits(Invite invite) {
        try (Grid client = Grid.builder()
                .invite(invite)
                .peer(node.self().orElseThrow().address())
                .connect()) {
            assertThat(client.nodes()).extracting(Node::id, Node::site).containsExactly(tuple(Released.NODE_1, "lab"));
        }
    }

    private static void assertJobs(History history) {
        assertThat(history.jobs(100))
                .extracting(job -> "%s: %s, %s, %d+%d of %d"
                        .formatted(job.name(), job.policy(), job.status(), job.done(), job.failed(), job.tasks()))
                .containsExactly(
                        "unfinished run: adaptive, running, 1+1 of 4",
                        "unfinished executor: adaptive, running, 0+0 of 2",
                        "unfinished submit: adaptive, running, 0+0 of 1",
                        "unfinished echo: ws, running, 0+0 of 12",
                        "unfinished survey: adaptive, running, 2+2 of 6",
                        "with forger: fixed, finished, 40+0 of 40",
                        "with visitor: fixed, finished, 40+0 of 40",
                        "with partner again: fixed, finished, 40+0 of 40",
                        "with partner: fixed, finished, 40+0 of 40",
                        "air-traffic: adaptive, finished, 3+0 of 3",
                        "max-flow: adaptive, finished, 3+0 of 3",
                        "finished run: adaptive, finished, 3+1 of 4",
                        "cancelled: adaptive, cancelled, 0+0 of 2",
                        "collected: adaptive, finished, 3+0 of 3",
                        "finished echo: adaptive, finished, 12+0 of 12",
                        "finished survey: adaptive, finished, 2+2 of 4");

        String survey = "c1be4d8d1845d7c0";
        assertThat(history.job(survey).orElseThrow())
                .extracting(job -> job.site(), job -> job.keeper(), job -> job.started())
                .containsExactly("lab", Released.NODE_1, 1_798_867_793_465_961L);
        var tasks = history.tasks(survey, TaskQuery.ALL, 0, 10).tasks();
        assertThat(tasks)
                .extracting(task -> task.status().toString())
                .containsExactly("done", "done", "failed", "failed", "running", "running");
        assertThat(tasks.get(2).error()).contains("plot 2 is under water", "org.example.Survey.measure");
        assertThat(history.attempts(survey, 4))
                .extracting(
                        attempt -> attempt.node(), attempt -> attempt.status().toString())
                .containsExactly(tuple(Released.NODE_2, "running"));
        assertThat(history.yields(survey, 10))
                .extracting(y -> y.task(), y -> y.action(), y -> y.reason())
                .containsExactlyInAnyOrder(
                        tuple(4L, "paused", "its owner has paused it"),
                        tuple(5L, "paused", "its owner has paused it"),
                        tuple(4L, "resumed", ""),
                        tuple(5L, "resumed", ""));
    }

    /** Has the name of a policy that the release's node ran. */
    private static final class Diary implements CourtesyPolicy {
        final CompletableFuture<String> recalled = new CompletableFuture<>();

        @Override
        public String name() {
            return "diary";
        }

        @Override
        public String description() {
            return "only reads its note";
        }

        @Override
        public boolean yields(Sample sample, Sample.Share need) {
            return false;
        }

        @Override
        public boolean moves(Duration cost, boolean room) {
            return false;
        }

        @Override
        public void recall(Bytes learned) {
            recalled.complete(learned.text());
        }
    }

    /** Asks for how long a node is usually free, from some hours of a Sunday night on. */
    private static final class Almanac implements AllocationPolicy {
        final CompletableFuture<List<Long>> hoursFree = new CompletableFuture<>();

        @Override
        public String name() {
            return "almanac";
        }

        @Override
        public String description() {
            return "places nothing";
        }

        @Override
        public Allocator allocator(Board board) {
            return () -> hoursFree.complete(Stream.of("05T22", "06T00", "06T05", "06T06")
                    .map(hour ->
                            1_000 * Instant.parse("2025-01-" + hour + ":00:00Z").toEpochMilli())
                    .map(time -> board.nodes().get(0).freeFor(time) / 3_600_000_000L)
                    .toList());
        }
    }
}
