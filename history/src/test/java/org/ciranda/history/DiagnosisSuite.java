package org.ciranda.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.ciranda.event.AttemptState;
import org.ciranda.event.Event;
import org.ciranda.event.Event.AttemptChanged;
import org.ciranda.event.Event.JobNotice;
import org.ciranda.event.Event.JobStarted;
import org.ciranda.event.Event.JobWaits;
import org.ciranda.event.Event.NodeJoined;
import org.ciranda.event.Event.NodeLeft;
import org.ciranda.event.Event.NodeNamed;
import org.ciranda.event.Event.NodeReported;
import org.ciranda.event.Event.TaskEnded;
import org.ciranda.event.Event.TaskPrinted;
import org.ciranda.event.Event.TasksAdded;
import org.ciranda.event.Event.TasksDescribed;
import org.ciranda.event.Event.TasksDescribed.Description;
import org.ciranda.event.Event.TasksDescribed.Need;
import org.junit.jupiter.api.Test;

/** What a history tells, on any database, of why a job is slow, stuck or failing. */
abstract class DiagnosisSuite extends HistoryFixture {
    private static final long SECOND = 1_000_000;

    @Test
    void aJobHasItsSubmitterItsLatestReasonToWaitAndItsNotices() throws Exception {
        record(List.of(
                new JobWaits(30, "j", "no node has a GPU"),
                new JobNotice(25, "j", "lab-2 was set aside"),
                new JobWaits(20, "j", "no node is there"),
                new JobNotice(15, "j", "lab-3 was set aside"),
                new JobStarted(10, "j", "sweep", "lwsr", "lab", "user@laptop")));
        record(List.of(
                new JobStarted(10, "j", "sweep", "lwsr", "lab", ""), new JobNotice(15, "j", "lab-3 was set aside")));

        assertThat(history.jobs(1))
                .map(job -> tuple(job.submitter(), job.waits()))
                .containsExactly(tuple("user@laptop", "no node has a GPU"));
        assertThat(history.notices("j"))
                .containsExactly(new Notice(15, "lab-3 was set aside"), new Notice(25, "lab-2 was set aside"));

        record(List.of(new JobWaits(40, "j", "")));
        assertThat(history.job("j").orElseThrow().waits()).isEmpty();
    }

    @Test
    void aTaskHasItsNumberLabelOutputNodeAndMeasurements() throws Exception {
        String label = "<html>'; DROP TABLE ciranda_job; -- 🛫";
        record(List.of(
                new TaskPrinted(9000, "j", 1, "one\ntwo\n"),
                new NodeNamed(2, a, "lab-1"),
                new NodeNamed(1, a, "an older name"),
                new TasksDescribed(1, "j", List.of(new Description(1, 17, label, List.of()))),
                new AttemptChanged(9000, "j", 1, 1, a, AttemptState.DONE, 1, 100, 9000, null, false, "", 7000, 1 << 20),
                new TaskEnded(9000, "j", 1, a, 8900, null)));
        record(List.of(new TaskPrinted(5000, "j", 1, "one\n"), attempt(1, a, AttemptState.DONE, 100, 9000)));

        TaskSummary task = new TaskSummary(1, 17, label, Status.DONE, a, "lab-1", 100, 8900, 1, "");
        assertThat(history.task("j", 1)).contains(task);
        assertThat(history.taskNumbered("j", 17)).contains(task);
        assertThat(history.taskNumbered("j", 1).map(TaskSummary::index)).contains(0L);
        assertThat(history.taskNumbered("j", 2)).isEmpty();
        assertThat(history.printed("j", List.of(0L, 1L))).isEqualTo(Map.of(1L, "one\ntwo\n"));
        assertThat(history.attempts("j", 1))
                .map(at -> tuple(at.cpu(), at.peakMemory()))
                .containsExactly(tuple(7000L, 1L << 20));
        for (String text : List.of("drop table", "LAB-1", "#17")) {
            assertThat(indexes(new TaskQuery(null, text, TaskQuery.Order.INDEX, false), 0, 9))
                    .as(text)
                    .containsExactly(1L);
        }
    }

    @Test
    void theGridsNodesHaveTheirNamesAndLatestReports() throws Exception {
        NodeReported latest = report(50, a, 2);
        record(List.of(
                new NodeJoined(10, a, 5, "lab", "a", 2),
                new NodeJoined(10, b, 5, "lab", "b", 2),
                new NodeNamed(10, a, "desk"),
                new NodeNamed(10, b, "desk"),
                new NodeLeft(60, b, 5),
                latest));
        record(List.of(report(40, a, 1)));

        assertThat(history.nodes())
                .map(node -> tuple(node.name(), node.left(), node.report()))
                .containsExactlyInAnyOrder(
                        tuple("desk (" + a.substring(0, 8) + ")", false, NodeStatus.Report.of(latest)),
                        tuple("desk (" + b.substring(0, 8) + ")", true, null));
        assertThat(history.nodeNames(List.of(a)).of(a)).isEqualTo("desk");
    }

    @Test
    void theNodesOfAnEarlierGridAreNotListed() throws Exception {
        record(List.of(new NodeJoined(10, a, 5, "demo", "a", 1), new NodeLeft(20, a, 5)));
        assertThat(history.nodes()).map(NodeStatus::id).containsExactly(a);

        record(List.of(new NodeJoined(40, b, 30, "demo", "b", 1)));
        assertThat(history.nodes()).map(NodeStatus::id).containsExactly(b);

        record(List.of(new NodeLeft(50, b, 30)));
        assertThat(history.nodes()).map(NodeStatus::id).containsExactly(b);
    }

    private NodeReported report(long time, String node, int busy) {
        return new NodeReported(time, node, 2, busy, 3, 4, 5, 6, 7, "its owner is typing", "0.1", List.of(b));
    }

    @Test
    void failuresAreGroupedByCauseAndNode() throws Exception {
        List<Event> events = new ArrayList<>();
        for (int task = 0; task < 5; task++) {
            String cause = task == 4 ? "exit status 9" : "exit status 3: NaN in layer " + task;
            String node = task == 0 ? a : b;
            events.add(new AttemptChanged(
                    20, "j", task, 1, node, AttemptState.FAILED, 1, 10, 20, null, false, cause, 0, 0));
            // Task 3 is still to be tried again.
            if (task != 3) {
                events.add(new TaskEnded(
                        20,
                        "j",
                        task,
                        node,
                        10,
                        (task == 4 ? "org.ciranda.cli.run.Result$Failure: " : "gave up after 3 tries: ") + cause));
            }
        }
        record(events);
        record(events);

        assertThat(history.failures("j"))
                .map(group -> tuple(
                        group.cause(),
                        group.tasks(),
                        group.attempts(),
                        Lists.transform(group.nodes(), FailureGroup.OnNode::node)))
                .containsExactly(
                        tuple("exit status 3: NaN in layer 0", 3L, 4L, List.of(b, a)),
                        tuple("exit status 9", 1L, 1L, List.of(b)));
        assertThat(history.task("j", 4).orElseThrow().error()).isEqualTo("exit status 9");
    }

    @Test
    void aTaskThatHangsIsAStragglerAndEndsTheEstimate() throws Exception {
        List<Event> events =
                new ArrayList<>(List.of(new TasksAdded(1, "j", 10, true), attempt(9, b, AttemptState.RUNNING, 1, 0)));
        for (int task = 0; task < 8; task++) {
            events.add(attempt(task, a, AttemptState.DONE, 1, 1 + 600 * SECOND));
            events.add(new TaskEnded(1 + 600 * SECOND, "j", task, a, 600 * SECOND, null));
        }
        record(events);
        assertThat(history.job("j").orElseThrow().timeLeft()).isPresent();

        record(List.of(
                attempt(8, a, AttemptState.DONE, 2000 * SECOND, 2700 * SECOND),
                new TaskEnded(2700 * SECOND, "j", 8, a, 700 * SECOND, null)));

        assertThat(history.job("j").orElseThrow().timeLeft()).isEmpty();
        TaskTimes times = history.times("j");
        assertThat(times.buckets().stream().mapToLong(TaskTimes.Bucket::tasks).sum())
                .isEqualTo(9);
        assertThat(times.median()).isBetween(600 * SECOND, 700 * SECOND);
        assertThat(times.stragglerTime()).isBetween(1800 * SECOND, 2100 * SECOND);
        assertThat(times.running()).map(TaskSummary::index).containsExactly(9L);
        assertThat(times.slowest().get(0).index()).isEqualTo(8);
    }

    @Test
    void aGraphHasItsEdgesAndTheJobsAroundIt() throws Exception {
        record(List.of(
                new TasksDescribed(
                        1,
                        "j",
                        List.of(
                                new Description(0, 1, "clean", List.of(new Need("before", -1))),
                                new Description(2, 3, "report", List.of(new Need("j", 0), new Need("j", 1))))),
                new TasksDescribed(1, "after", List.of(new Description(0, 1, "", List.of(new Need("j", 2))))),
                attempt(0, a, AttemptState.DONE, 10, 15),
                new TaskEnded(15, "j", 0, a, 5, null),
                attempt(1, a, AttemptState.RUNNING, 20, 0)));

        assertThat(history.graph("j", 9))
                .isEqualTo(new TaskGraph(
                        List.of(
                                new TaskGraph.Vertex(0, 1, "clean", Status.DONE, List.of()),
                                new TaskGraph.Vertex(1, 2, "", Status.RUNNING, List.of()),
                                new TaskGraph.Vertex(2, 3, "report", Status.WAITING, List.of(0L, 1L))),
                        List.of("before"),
                        List.of("after")));
    }

    @Test
    void theLastStealBetweenTwoNodesIsKept() throws Exception {
        record(LongStream.of(1, 3, 2)
                .<Event>mapToObj(task -> new AttemptChanged(
                        task * SECOND, "j", task, 1, a, AttemptState.RUNNING, 1, task * SECOND, 0, b, false, "", 0, 0))
                .toList());

        assertThat(history.steals("j", 0)).containsExactly(new Steal(3 * SECOND, a, b));
        assertThat(history.steals("j", 4 * SECOND)).isEmpty();
    }
}
