package org.ciranda.internal.experiments.ring;

import static com.google.common.base.Preconditions.checkState;
import static org.ciranda.internal.experiments.ExperimentMath.duration;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.internal.chord.ChordProvider;
import org.ciranda.p2p.Overlay;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimNode;

/**
 * Looks up random keys from random nodes, and compares each answer with the key's owner at the moment when the answer
 * arrives.
 */
final class LookupSimulation {
    /** @param repaired how many live nodes knew other neighbours at the end than at the start */
    record LookupStats(int lookups, int wrong, double hops, long repaired) {}

    private static final ChordProvider DEFAULT_CHORD = new ChordProvider();

    /** Upkeep draws each pause from half to one and a half times this: 15 to 45 s. */
    private static final Duration STABILIZE_INTERVAL = Duration.ofSeconds(30);

    private static final Duration SHORT_PAUSE = Duration.ofMillis(1);

    private final SimGrid grid;
    private final RandomGenerator random;
    private final List<SimNode> nodes;
    private final NavigableMap<Id, SimNode> byId = new TreeMap<>();
    private int answered;
    private int wrong;
    private long hops;

    private LookupSimulation(long seed, int size, ChordProvider chord) {
        // Chord alone is measured, so the nodes make no lookups of their own.
        grid = new SimGrid(seed).overlay(chord).settled(size);
        // One way takes 25 to 75 ms, so that the ring can change under a lookup.
        grid.network().latency((from, to) -> Duration.ofMillis(25));
        grid.network().jitter(2);
        random = grid.simulation().random("lookups");
        nodes = new ArrayList<>(grid.nodes());
        nodes.forEach(node -> byId.put(node.id(), node));
    }

    /** A share of the nodes is switched off at once, and nothing is repaired. */
    static LookupStats afterFailures(long seed, int size, double share, int count) {
        LookupSimulation simulation = new LookupSimulation(seed, size, DEFAULT_CHORD.withoutRepair());
        // Ids are random, so these lie anywhere on the ring.
        simulation.nodes.subList(0, (int) Math.round(share * size)).forEach(SimNode::powerOff);
        return simulation.run(count, SHORT_PAUSE);
    }

    /** Nodes join, and others leave politely, each at a mean rate a second. */
    static LookupStats underChurn(long seed, int size, double rate, int count, Duration period) {
        LookupSimulation simulation = new LookupSimulation(
                seed,
                size,
                new ChordProvider(
                        DEFAULT_CHORD.successors(), STABILIZE_INTERVAL, STABILIZE_INTERVAL, DEFAULT_CHORD.timeout()));
        RandomGenerator churn = simulation.grid.simulation().random("churn");
        simulation.repeat(churn, rate, () -> simulation.join(simulation.anyNode(churn)));
        simulation.repeat(churn, rate, () -> simulation.anyNode(churn).leave());
        // Fingers take a few rounds to become as stale as they will stay.
        simulation.grid.run(STABILIZE_INTERVAL.multipliedBy(6));
        return simulation.run(count, period.dividedBy(count));
    }

    private LookupStats run(int count, Duration pause) {
        List<SimNode> live = grid.ring();
        List<List<Peer>> known =
                live.stream().map(node -> node.overlay().neighbours()).toList();
        for (int i = 0; i < count; i++) {
            lookUp();
            grid.run(pause);
        }
        // A lookup gets no answer if its node leaves. Such lookups are repeated, up to three times.
        for (int round = 0; !grid.simulation().runUntil(() -> answered >= count, Duration.ofMinutes(2)); round++) {
            checkState(round < 3 && answered > 0.99 * count, "Only %s of %s lookups got an answer", answered, count);
            for (int missing = count - answered; missing > 0; missing--) {
                lookUp();
            }
        }
        long repaired = 0;
        for (int i = 0; i < live.size(); i++) {
            SimNode node = live.get(i);
            repaired += node.isOnRing() && !node.overlay().neighbours().equals(known.get(i)) ? 1 : 0;
        }
        return new LookupStats(answered, wrong, (double) hops / answered, repaired);
    }

    private void lookUp() {
        SimNode asker = anyNode(random);
        Overlay overlay = asker.overlay();
        Id key = Id.random(random);
        asker.loop().execute(() -> overlay.lookup(key, arc -> checkAnswer(key, arc)));
    }

    private void checkAnswer(Id key, Overlay.Arc arc) {
        SimNode owner = Iterables.tryFind(
                        Iterables.concat(byId.tailMap(key).values(), byId.values()), SimNode::isOnRing)
                .get();
        answered++;
        hops += arc.hops();
        wrong += arc.owner().id().equals(owner.id()) ? 0 : 1;
    }

    private void join(SimNode introducer) {
        SimNode newcomer = grid.node("n" + nodes.size()).start(List.of(introducer.address()));
        nodes.add(newcomer);
        byId.put(newcomer.id(), newcomer);
    }

    private void repeat(RandomGenerator times, double rate, Runnable action) {
        grid.simulation().after(duration(times.nextExponential() / rate), () -> {
            action.run();
            repeat(times, rate, action);
        });
    }

    private SimNode anyNode(RandomGenerator draw) {
        SimNode node;
        do {
            node = nodes.get(draw.nextInt(nodes.size()));
        } while (!node.isOnRing());
        return node;
    }
}
