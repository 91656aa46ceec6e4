package org.ciranda.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.ciranda.internal.protocol.Hardware;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each published allocation policy follows its rule. */
class PublishedPoliciesTest {
    private final SimGrid grid = new SimGrid(1);

    @Test
    void fixedGivesEqualSharesEvenToASlowNode() {
        grid.settled(4).node("n1").speed(0.25);

        SimJob job = run("fixed", SimTask.bag(100, ofMillis(100)));

        assertThat(grid.nodes()).extracting(job::ranOn).containsOnly(25L);
    }

    @Test
    void selfSchedulingGivesEachNodeWhatItGetsThrough() {
        grid.node("n0").slots(2);
        grid.settled(3).node("n1").speed(0.5);

        SimJob job = run("self-scheduling", SimTask.bag(70, ofMillis(100)));

        assertThat(grid.nodes()).extracting(job::ranOn).containsExactly(40L, 10L, 20L);
        assertThat(job.stolen()).isZero();
    }

    @Test
    void wsMovesTasksAndRunsNoneTwice() {
        grid.settled(5).node("n1").speed(0.25);

        SimJob job = run("ws", SimTask.bag(170, ofMillis(100)));

        assertThat(job.stolen()).isPositive();
        assertThat(job.starts()).isEqualTo(170);
        assertThat(job.makespan()).as("the bound is 4 s").isLessThan(ofMillis(4600));
    }

    @Test
    void rankedGivesTheLargestTasksToTheNodesThatDeclareMost() {
        IntStream.range(0, 4).forEach(i -> grid.node("n" + i).hardware(new Hardware(1000 * (i + 1), 0, 0)));
        grid.settled(4);

        SimJob job = run(
                "ranked",
                List.of(new SimTask(0, ofSeconds(2)), new SimTask(1, ofSeconds(1)), new SimTask(2, ofSeconds(3))));

        assertThat(List.of(runner(job, 2), runner(job, 0), runner(job, 1))).containsExactly("n3", "n2", "n1");
    }

    @Test
    void aDataBoundJobPrefersBandwidthToClockSpeed() {
        grid.node("n0").hardware(new Hardware(4000, 0, 100));
        grid.node("n1").hardware(new Hardware(2000, 0, 1000));
        grid.settled(2);

        assertThat(runner(run("ranked", SimTask.bag(1, ofSeconds(1))), 0)).isEqualTo("n0");
        assertThat(runner(run("ranked-data", SimTask.bag(1, ofSeconds(1))), 0)).isEqualTo("n1");
    }

    @Test
    void rankedRemembersInTheNextJobWhoFellSilent() {
        grid.node("n1").hardware(new Hardware(3000, 0, 0));
        grid.node("n0").hardware(new Hardware(2000, 0, 0));
        grid.settled(2);
        assertThat(runner(run("ranked", SimTask.bag(1, ofSeconds(1))), 0)).isEqualTo("n1");

        grid.simulation().after(ofMillis(500), grid.node("n1")::powerOff);
        run("ranked", SimTask.bag(1, ofSeconds(1)));
        grid.start("n1");
        grid.run(ofSeconds(30));

        SimJob job = run("ranked", List.of(new SimTask(0, ofSeconds(2)), new SimTask(1, ofSeconds(1))));
        assertThat(List.of(runner(job, 0), runner(job, 1))).containsExactly("n0", "n1");
    }

    @Test
    void rankedHoldsSilenceAgainstANodeThatHadNoTask() {
        List.of(3000, 2000, 1800)
                .forEach(megahertz -> grid.node("n" + grid.nodes().size()).hardware(new Hardware(megahertz, 0, 0)));
        grid.settled(3);
        grid.simulation().after(ofSeconds(2), grid.node("n1")::freeze);
        grid.simulation().after(ofSeconds(6), grid.node("n1")::thaw);
        assertThat(runner(run("ranked", SimTask.bag(1, ofSeconds(10))), 0)).isEqualTo("n0");

        SimJob job = run(
                "ranked",
                List.of(new SimTask(0, ofSeconds(3)), new SimTask(1, ofSeconds(2)), new SimTask(2, ofSeconds(1))));
        assertThat(List.of(runner(job, 1), runner(job, 2))).containsExactly("n2", "n1");
    }

    @Test
    void rankedTriesATaskAgainOnTheNextBestNode() {
        IntStream.range(0, 8).forEach(i -> grid.node("n" + i).hardware(new Hardware(1000 * (i + 1), 0, 0)));
        grid.settled(8).node("n7").broken(true);

        assertThat(runner(run("ranked", SimTask.bag(1, ofSeconds(1))), 0)).isEqualTo("n6");
    }

    @Test
    void rankedBelievesWhatItSeesOverWhatIsDeclared() {
        grid.node("n0").hardware(new Hardware(4000, 0, 0)).speed(0.25);
        grid.node("n1").hardware(new Hardware(2000, 0, 0));
        grid.node("n2").hardware(new Hardware(8000, 0, 0));
        grid.settled(3);
        // The long task starts on n2, and needs another node when the other two have shown their pace and are idle.
        List<SimTask> tasks = IntStream.range(0, 51)
                .mapToObj(i -> new SimTask(i, i == 0 ? ofSeconds(60) : ofMillis(100)))
                .toList();
        grid.simulation().after(ofSeconds(30), grid.node("n2")::kill);

        assertThat(runner(run("ranked", tasks), 0)).isEqualTo("n1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fixed", "self-scheduling", "ws", "ranked"})
    void aJobOutlivesADeathAndUsesTheRest(String policy) {
        grid.settled(5);
        grid.simulation().after(ofSeconds(1), grid.node("n3")::powerOff);

        SimJob job = run(policy, SimTask.bag(200, ofMillis(100)));

        assertThat(grid.nodes()).extracting(job::ranOn).doesNotContain(0L);
    }

    private SimJob run(String policy, List<SimTask> tasks) {
        return grid.job(tasks)
                .allocation(policy)
                .withEstimates()
                .submit(grid.node("n0"))
                .await()
                .verify();
    }

    private String runner(SimJob job, long task) {
        return grid.nodes().stream()
                .filter(node ->
                        job.delivered().get(task).outcome().node().orElseThrow().equals(node.id()))
                .findFirst()
                .orElseThrow()
                .name();
    }
}
