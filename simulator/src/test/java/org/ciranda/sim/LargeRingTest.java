package org.ciranda.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.hash.Hashing;
import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.event.Event;
import org.ciranda.event.JobState;
import org.ciranda.internal.chord.ChordProvider;
import org.ciranda.internal.protocol.NodeRequirements;
import org.ciranda.p2p.Keys;
import org.ciranda.p2p.Overlay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Grids too large for a node to know whole: a job involves only the nodes that it uses, and is found through the ring. */
class LargeRingTest {
    private static final int NODES = 300;

    private final SimGrid grid = new SimGrid(1);

    /** The nodes that each node's overlay has told it of, in answer to lookups. */
    private final SetMultimap<Peer, Peer> learned = HashMultimap.create();

    @ParameterizedTest
    @ValueSource(strings = {"hash", "ws", "wsr", "lwsr"})
    void aKeeperThatPlacesByKeyDoesNotListTheRing(String policy) {
        grid.overlay(chord(true)).settled(1_000);
        SimNode keeper = grid.node("n0");
        List<SimTask> tasks = SimTask.bag(5, ofMillis(900));
        SimJob job = grid.job(tasks).allocation(policy).submit(keeper).await().verify();

        assertThat(learned.get(keeper.peer())).as("a few arcs of 21").hasSizeLessThan(250);
        assertThat(tasks).allMatch(task -> runner(job, task).equals(firstFrom(key(job, task), node -> true)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hash", "ws", "wsr", "lwsr"})
    void noTaskReachesANodeExceptThroughTheOverlay(String policy) {
        grid.overlay(chord(false)).settled(30);
        SimJob job = grid.job(SimTask.bag(100, ofMillis(10))).allocation(policy).submit(grid.node("n0"));
        grid.run(ofSeconds(30));

        assertThat(job.starts()).isZero();
    }

    @Test
    void aKeyThatAGuestOrAnUnsuitableNodeOwnsGoesToTheNextEligibleNode() {
        IntStream.range(0, 90)
                .forEach(i -> grid.node("n" + i)
                        .site(i % 3 == 1 ? "other" : SimGrid.HOME)
                        .labels(i % 3 == 2 ? "plain" : "gpu"));
        grid.settled(90);
        List<SimTask> tasks = SimTask.bag(300, ofMillis(10));
        SimJob job = grid.job(tasks)
                .allocation("hash")
                .sites(SimGrid.HOME)
                .require(label("gpu"))
                .submit(grid.node("n0"))
                .await()
                .verify();

        Predicate<SimNode> eligible = node -> grid.nodes().indexOf(node) % 3 == 0;
        assertThat(job.starts()).isEqualTo(300);
        assertThat(tasks).allMatch(task -> runner(job, task).equals(firstFrom(key(job, task), eligible)));
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 100})
    void onlyTheNodeThatRunsATaskFetchesItsCodeOrHearsOfItsJob(int nodes) {
        grid.settled(nodes);
        SimJob job = grid.job(SimTask.bag(1, ofSeconds(5))).code(3_000_000).submit(grid.node("n0"));
        grid.run(ofSeconds(3));

        assertThat(busyNodes()).as("the keeper and one node").isLessThanOrEqualTo(2);
        job.await().verify();
        assertThat(grid.network().bytes()).isLessThan(4_000_000);
    }

    @Test
    void aJobRecruitsAsItsBacklogGrowsAndDismissesAsItEnds() {
        grid.settled(NODES);
        List<SimTask> tasks = new ArrayList<>(SimTask.bag(3 * NODES, ofSeconds(1)));
        tasks.set(0, new SimTask(0, ofSeconds(60)));
        SimJob job = grid.job(tasks).repeatable(false).submit(grid.node("n0"));

        grid.run(ofMillis(500));
        assertThat(job.starts()).isEqualTo(NODES);
        grid.run(ofSeconds(30));
        assertThat(busyNodes()).isLessThanOrEqualTo(2);
        job.await().verify();
    }

    @Test
    void aSecondJobSharesTheNodesOfOneThatFillsTheRing() {
        grid.settled(100).job(SimTask.bag(10_000, ofSeconds(1))).submit(grid.node("n0"));
        grid.run(ofSeconds(5));

        SimJob second = grid.job(SimTask.bag(1_000, ofSeconds(1)))
                .submit(grid.node("n1"))
                .await()
                .verify();
        assertThat(second.makespan()).as("20 s with half of every node").isLessThan(ofSeconds(25));
    }

    @ParameterizedTest
    @ValueSource(strings = {"adaptive", "hash"})
    void aJobFindsTheOneNodeThatSuitsItOrSaysThatNoneDoes(String policy) {
        grid.node("n77").labels("gpu");
        grid.settled(NODES);
        SimNode keeper = grid.node("n0");
        for (String label :
                List.of("gpu", NodeRequirements.NODE + grid.node("n77").id())) {
            SimJob job = grid.job(SimTask.bag(3, ofMillis(10)))
                    .allocation(policy)
                    .require(label(label))
                    .submit(keeper)
                    .await()
                    .verify();
            assertThat(job.ranOn(grid.node("n77"))).isEqualTo(3);
            assertThat(job.makespan()).isLessThan(ofSeconds(1));
        }

        SimJob waiting = grid.job(SimTask.bag(3, ofMillis(10)))
                .allocation(policy)
                .require(label("fpga"))
                .submit(keeper);
        grid.run(ofSeconds(5));
        assertThat(waiting.waiting()).isEqualTo("no node can run it: 300 without the label fpga");
        grid.node("late").labels("fpga").start(grid.invite());
        grid.run(ofSeconds(5));
        assertThat(waiting.verify().ranOn(grid.node("late"))).isEqualTo(3);
    }

    @Test
    void aNewKeeperGetsBackInTouchWithItsPredecessorsNodes() {
        grid.settled(NODES);
        SimJob job = grid.job(SimTask.bag(40, ofSeconds(20))).repeatable(false).submit(grid.client("laptop"));
        grid.run(ofMillis(200));
        job.keeper().kill();

        assertThat(job.await().verify().starts())
                .as("only what the keeper itself ran is run again")
                .isLessThanOrEqualTo(41);
        grid.run(ofSeconds(10));
        assertThat(busyNodes()).isZero();
    }

    @Test
    void aClientSubmitsAndFindsJobsWithoutAnyNodeListingTheRing() {
        grid.overlay(chord(true)).settled(1_000);
        SimJob durable = grid.job(SimTask.bag(2, ofSeconds(60))).submit(grid.client("laptop"));
        SimJob inMemory = grid.job(SimTask.bag(2, ofSeconds(60))).submit(grid.node("n500"));
        grid.run(ofSeconds(1));
        IntStream.range(0, 20).forEach(i -> grid.start("late" + i));
        grid.run(ofSeconds(5));

        SimClient other = grid.client("other");
        assertThat(durable.find(other).orElseThrow().holders())
                .hasSize(5)
                .first()
                .isEqualTo(durable.keeper().peer());
        assertThat(inMemory.find(other).orElseThrow().keeper())
                .contains(grid.node("n500").peer());
        durable.await().verify().attach(other).await().verify();
        assertThat(learned.asMap().values()).allMatch(nodes -> nodes.size() < 250);
    }

    @Test
    void aJobThatTheRingDoesNotPointToIsFoundByAskingTheWholeSite() {
        grid.settled(NODES);
        SimJob brief =
                grid.job(SimTask.bag(1, ofMillis(1))).submit(grid.node("n9")).await();

        assertThat(brief.find(grid.client("laptop")).orElseThrow().status().state())
                .isEqualTo(JobState.FINISHED);
    }

    @Test
    void aJobsHoldersFindEachOtherAtNewAddresses() {
        grid.settled(60);
        SimJob job = grid.job(SimTask.bag(2, ofSeconds(20))).submit(grid.client("laptop"));
        grid.run(ofSeconds(1));
        List<Peer> holders = job.keeper().holdersOf(job.spec().id());
        List<SimNode> moving = grid.nodes().stream()
                .filter(node -> holders.contains(node.peer()))
                .toList();
        moving.forEach(SimNode::kill);
        moving.forEach(node -> node.address(node.name() + "-moved").start(grid.invite()));

        assertThat(job.await().verify().makespan()).isLessThan(ofSeconds(45));
    }

    @Test
    void findingAJobDoesNotWaitForAFrozenNode() {
        grid.settled(5);
        SimClient client = grid.client("laptop");
        SimJob job = grid.job(SimTask.bag(1, ofSeconds(60))).submit(client);
        grid.run(ofSeconds(1));
        Lists.reverse(grid.nodes()).stream()
                .filter(node -> node != job.keeper())
                .findFirst()
                .orElseThrow()
                .freeze();
        Duration before = grid.simulation().elapsed();

        assertThat(job.find(grid.node("n0")).orElseThrow().keeper()).isPresent();
        assertThat(grid.simulation().elapsed().minus(before)).isLessThan(ofMillis(300));
    }

    @Test
    void aHistoryNamesNeighboursAndTheNodesThatRanItsJobs() {
        grid.recordEvents().settled(NODES);
        grid.run(ofSeconds(1));
        assertThat(grid.nodes())
                .allSatisfy(node ->
                        assertThat(joined(node)).hasSize(4).contains(node.id().toString()));

        for (SimPeer submitter : List.of(grid.node("n0"), grid.client("laptop"))) {
            List<SimTask> tasks = SimTask.bag(30, ofMillis(100));
            SimJob job = grid.job(tasks).submit(submitter).await();
            grid.run(ofSeconds(1));
            List<String> runners = tasks.stream()
                    .map(task -> runner(job, task).id().toString())
                    .toList();
            assertThat(joined(submitter)).containsAll(runners).hasSizeLessThan(60);
            assertThat(joined(job.keeper())).containsAll(runners);
        }

        SimNode gone = grid.ring().get(7);
        gone.powerOff();
        grid.run(ofSeconds(40));
        assertThat(grid.ring().get(6).events())
                .filteredOn(Event.NodeLeft.class::isInstance)
                .map(event -> ((Event.NodeLeft) event).node())
                .containsExactly(gone.id().toString());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void anIdleNodesMessagesHardlyGrowWithTheRing(int sites) {
        assertThat(messagesInTheFirstMinute(600, sites)).isLessThan(1.5 * messagesInTheFirstMinute(100, sites));
    }

    private static double messagesInTheFirstMinute(int nodes, int sites) {
        SimGrid idle = new SimGrid(1);
        IntStream.range(0, nodes)
                .forEach(i -> idle.node("n" + i).site(i % sites == 0 ? SimGrid.HOME : "site" + i % sites));
        idle.settled(nodes).run(ofSeconds(60));
        return (double) idle.network().messages() / nodes;
    }

    private long busyNodes() {
        return grid.ring().stream().filter(node -> !node.isIdle()).count();
    }

    private static NodeRequirements label(String label) {
        return new NodeRequirements(0, 0, "", List.of(label));
    }

    private static List<String> joined(SimPeer peer) {
        return peer.events().stream()
                .filter(Event.NodeJoined.class::isInstance)
                .map(event -> ((Event.NodeJoined) event).node())
                .toList();
    }

    private SimNode runner(SimJob job, SimTask task) {
        return firstFrom(
                requireNonNull(job.delivered().get(task.seed()))
                        .outcome()
                        .node()
                        .orElseThrow(),
                node -> true);
    }

    private SimNode firstFrom(Id key, Predicate<SimNode> test) {
        return grid.nodes().stream()
                .filter(test)
                .min(Comparator.comparing(SimNode::id, Keys.clockwiseFrom(key)))
                .orElseThrow();
    }

    @SuppressWarnings("deprecation") // Keys are SHA-1, as in Chord.
    private static Id key(SimJob job, SimTask task) {
        byte[] prefix = ByteBuffer.allocate(16)
                .putLong(job.spec().id().value())
                .putLong(task.seed())
                .array();
        return Id.of(Hashing.sha1()
                .newHasher()
                .putBytes(prefix)
                .putBytes(task.toPlainValue().array())
                .hash()
                .asBytes());
    }

    /** Chord, with its lookups recorded in {@link #learned}. Unless it inserts, it loses whatever is inserted. */
    private Overlay.Provider chord(boolean inserts) {
        return new Overlay.Provider() {
            @Override
            public String name() {
                return "chord";
            }

            @Override
            public Overlay open(Messenger messenger, RandomGenerator random) {
                Overlay chord = new ChordProvider().open(messenger, random);
                return Reflection.newProxy(Overlay.class, (proxy, method, arguments) -> {
                    if (method.getName().equals("insert")) {
                        return inserts
                                ? InvocationHandler.invokeDefault(proxy, method, arguments)
                                : (Runnable) () -> {};
                    }
                    if (Set.of("lookup", "locate").contains(method.getName())) {
                        @SuppressWarnings("unchecked")
                        Consumer<Overlay.Arc> found = (Consumer<Overlay.Arc>) arguments[1];
                        arguments[1] = found.andThen(arc -> learned.putAll(messenger.self(), arc.nodes()));
                    }
                    return method.invoke(chord, arguments);
                });
            }
        };
    }
}
