package org.ciranda.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.internal.overlay.RingWalk;
import org.ciranda.p2p.Overlay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every overlay does. */
abstract class OverlayContract {
    private final Overlay.Provider overlay;

    OverlayContract(Overlay.Provider overlay) {
        this.overlay = overlay;
    }

    final SimGrid grid(long seed) {
        return new SimGrid(seed).overlay(overlay);
    }

    @Test
    void aLookupGoesRoundOwnersThatHaveJustDied() {
        SimGrid grid = grid(12).settled(12);
        List<SimNode> ring = grid.ring();
        Id key = ring.get(4).id();
        ring.get(4).powerOff();
        ring.get(5).kill();

        Overlay.Arc arc = grid.ask(ring.get(0), found -> ring.get(0).overlay().lookup(key, found));

        assertThat(arc.owner()).isEqualTo(ring.get(6).peer());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 12, 40})
    void nodesThatAllJoinAtOnceFormOneRing(int count) {
        SimGrid grid = grid(count).settled(1);
        for (int i = 1; i < count; i++) {
            grid.start("n" + i);
        }
        grid.run(ofSeconds(3));

        assertThat(grid.ring()).hasSize(count);
        assertThat(grid.ringFault()).isEmpty();
    }

    @Test
    void neighboursDieTogetherTheRingShrinksToOneAndGrowsAgain() {
        SimGrid grid = grid(3).settled(30);

        grid.ring().subList(2, 27).forEach(SimNode::powerOff);
        grid.run(ofSeconds(60));
        assertThat(grid.ringFault()).isEmpty();

        grid.ring().subList(1, 5).forEach(SimNode::kill);
        grid.run(ofSeconds(30));
        assertThat(grid.ring()).hasSize(1);
        assertThat(grid.ringFault()).isEmpty();

        IntStream.range(0, 8).forEach(i -> grid.start("new" + i));
        grid.run(ofSeconds(10));
        assertThat(grid.ring()).hasSize(9);
        assertThat(grid.ringFault()).isEmpty();
        meanHopsOfRightLookups(grid, 100);
    }

    @Test
    void twoRingsMergeWhenAPartitionHeals() {
        SimGrid grid = grid(4).settled(50);
        grid.network().partition(IntStream.range(0, 20).mapToObj(i -> "n" + i).collect(Collectors.toSet()));
        grid.run(ofSeconds(300));
        assertThat(survey(grid, grid.node("n0"))).hasSize(20);
        assertThat(survey(grid, grid.node("n49"))).hasSize(30);

        grid.network().heal();
        grid.run(ofSeconds(60));

        assertThat(grid.ringFault()).isEmpty();
        assertThat(survey(grid, grid.node("n0"))).hasSize(50);
    }

    @Test
    void aNodeThatWasWronglySuspectedComesBack() {
        SimGrid grid = grid(5).settled(8);
        grid.node("n3").freeze();
        grid.run(ofSeconds(60));
        assertThat(survey(grid, grid.node("n0"))).hasSize(7);

        grid.node("n3").thaw();
        grid.run(ofSeconds(15));

        assertThat(grid.ringFault()).isEmpty();
    }

    @Test
    void aOneWayLinkCostsOthersNothingAndHeals() {
        SimGrid grid = grid(6).settled(8);
        List<SimNode> ring = grid.ring();
        grid.network()
                .cut((from, to) ->
                        from.equals(ring.get(2).name()) && to.equals(ring.get(3).name()));
        grid.run(ofSeconds(60));

        Id key = ring.get(3).id();
        Overlay.Arc arc = grid.ask(ring.get(6), found -> ring.get(6).overlay().lookup(key, found));
        assertThat(arc.owner()).isEqualTo(ring.get(3).peer());

        grid.network().heal();
        grid.run(ofSeconds(30));
        assertThat(grid.ringFault()).isEmpty();
    }

    @Test
    void aNodeComesBackAtAnotherAddressWithItsId() {
        SimGrid grid = grid(7).settled(6);
        SimNode laptop = grid.node("n4");
        laptop.powerOff();
        laptop.address("elsewhere").start(grid.invite());
        grid.run(ofSeconds(40));

        assertThat(laptop.isOnRing()).isTrue();
        assertThat(grid.ringFault()).isEmpty();
    }

    @Test
    void aSecondNodeWithALiveNodesIdIsRefusedAndToldWhy() {
        SimGrid grid = grid(8).settled(5);
        SimNode clone = grid.node("clone");
        clone.cloneKeyOf(grid.node("n2"));
        clone.start(grid.invite());
        grid.run(ofSeconds(10));

        assertThat(clone.failure()).contains(new Overlay.JoinFailure(true, "the live node at n2 has the same id"));
        assertThat(grid.ring()).hasSize(5);
        assertThat(grid.ringFault()).isEmpty();
    }

    @Test
    void insertedValuesFollowTheirKeysThroughLeavesAndJoins() {
        SimGrid grid = grid(9).settled(6);
        Map<Id, SimNode> holders = new HashMap<>();
        Consumer<SimNode> listen = node -> node.overlay().listen(new Overlay.Listener() {
            @Override
            public void inserted(Id key, Bytes value) {
                assertThat(value.text()).isEqualTo(key.toString());
                holders.put(key, node);
            }
        });
        grid.ring().forEach(listen);
        RandomGenerator random = grid.simulation().random("test");
        SimNode first = grid.node("n0");
        for (int i = 0; i < 100; i++) {
            Id key = Id.random(random);
            assertThat(grid.<Boolean>ask(
                            first, stored -> first.overlay().insert(key, Bytes.utf8(key.toString()), stored)))
                    .isTrue();
        }

        for (int i = 0; i < 3; i++) {
            grid.node("n" + i).leave();
            grid.run(ofMillis(500));
            assertThat(grid.ringFault()).as("a polite leave needs no time-out").isEmpty();
            listen.accept(grid.start("new" + i));
            grid.run(ofSeconds(1));
        }

        assertThat(holders)
                .hasSize(100)
                .allSatisfy((key, node) -> assertThat(node.peer()).isEqualTo(owner(grid.ring(), key)));
    }

    @Test
    void aRandomNodeIsUniformWhateverItsArc() {
        SimGrid grid = grid(10).settled(60);
        SimNode asker = grid.node("n0");
        Map<Peer, Integer> counts = new HashMap<>();
        for (int i = 0; i < 5900; i++) {
            counts.merge(grid.ask(asker, asker.overlay()::randomNode).orElseThrow(), 1, Integer::sum);
        }

        double chiSquare = counts.values().stream()
                .mapToDouble(count -> Math.pow(count - 100, 2) / 100)
                .sum();
        assertThat(counts).hasSize(59).doesNotContainKey(asker.peer());
        assertThat(chiSquare)
                .as("97 is the 99.9th percentile for 58 degrees of freedom")
                .isLessThan(97);
    }

    @Test
    void upkeepBacksOffWhileTheRingIsStable() {
        SimGrid grid = grid(11).settled(1);
        IntStream.range(1, 10).forEach(i -> grid.start("n" + i));
        grid.run(ofSeconds(60));
        long before = grid.network().messages();
        grid.run(ofSeconds(100));

        assertThat((grid.network().messages() - before) / 10.0 / 100)
                .as("messages a node a second")
                .isBetween(0.1, 1.0);
    }

    static double meanHopsOfRightLookups(SimGrid grid, int count) {
        RandomGenerator random = grid.simulation().random("lookups");
        List<SimNode> ring = grid.ring();
        long hops = 0;
        for (int i = 0; i < count; i++) {
            SimNode asker = ring.get(random.nextInt(ring.size()));
            Id key = Id.random(random);
            Overlay.Arc arc = grid.ask(asker, found -> asker.overlay().lookup(key, found));
            assertThat(arc.owner()).isEqualTo(owner(ring, key));
            hops += arc.hops();
        }
        return (double) hops / count;
    }

    private static List<Peer> survey(SimGrid grid, SimNode from) {
        return grid.ask(from, done -> RingWalk.start(from.overlay(), from.peer(), done));
    }

    private static Peer owner(List<SimNode> ring, Id key) {
        return ring.stream()
                .filter(node -> node.id().compareTo(key) >= 0)
                .findFirst()
                .orElse(ring.get(0))
                .peer();
    }
}
