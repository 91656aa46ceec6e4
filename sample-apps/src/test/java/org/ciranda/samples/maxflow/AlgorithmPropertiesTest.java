package org.ciranda.samples.maxflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.jgrapht.alg.flow.EdmondsKarpMFImpl;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.SimpleDirectedWeightedGraph;

class AlgorithmPropertiesTest {
    /** With parallel arcs, self-loops, empty arcs and arcs into the source; small capacities make many ties. */
    @Provide
    Arbitrary<FlowNetwork> networks() {
        return Combinators.combine(
                        Arbitraries.integers().between(2, 40),
                        Arbitraries.integers().between(0, 7),
                        Arbitraries.of(2L, 10L, 1L << 40),
                        Arbitraries.longs())
                .as((vertices, degree, bound, seed) -> {
                    var random = new Random(seed);
                    FlowNetwork.Builder network = FlowNetwork.withVertices(vertices);
                    for (int arc = 0; arc < vertices * degree; arc++) {
                        network.arc(random.nextInt(vertices), random.nextInt(vertices), random.nextLong(bound));
                    }
                    return network.build(0, vertices - 1);
                });
    }

    @Property(seed = "1", tries = 600)
    void valueAgreesWithJGraphT(@ForAll("networks") FlowNetwork network, @ForAll Algorithm algorithm) {
        assertThat(algorithm.solve(network).value()).isEqualTo(oracle(network));
    }

    @Property(seed = "2", tries = 600)
    void flowKeepsToCapacitiesAndIsConserved(@ForAll("networks") FlowNetwork network, @ForAll Algorithm algorithm) {
        MaxFlow flow = algorithm.solve(network);
        long[] gain = new long[network.vertices()];
        for (int arc = 0; arc < network.arcs(); arc++) {
            assertThat(flow.flow(arc)).isBetween(0L, network.capacity(arc));
            gain[network.tail(arc)] -= flow.flow(arc);
            gain[network.head(arc)] += flow.flow(arc);
        }
        gain[network.source()] += flow.value();
        gain[network.sink()] -= flow.value();
        assertThat(gain).containsOnly(0);
    }

    @Property(seed = "3", tries = 300)
    void everyAlgorithmGivesOneCutThatEqualsTheFlow(@ForAll("networks") FlowNetwork network) {
        int[] cut = Algorithm.DINIC.solve(network).minimumCut();
        assertThat(oracle(changed(network, cut, 0))).isZero();
        for (Algorithm algorithm : Algorithm.values()) {
            MaxFlow flow = algorithm.solve(network);
            assertThat(flow.minimumCut()).isEqualTo(cut);
            assertThat(flow.value())
                    .isEqualTo(Arrays.stream(cut).mapToLong(network::capacity).sum());
        }
    }

    @Property(seed = "4", tries = 150)
    void criticalArcsAreThoseWorthWidening(@ForAll("networks") FlowNetwork network, @ForAll Algorithm algorithm) {
        MaxFlow flow = algorithm.solve(network);
        int[] worthWidening = IntStream.range(0, network.arcs())
                .filter(arc -> algorithm
                                .solve(changed(network, new int[] {arc}, network.capacity(arc) + 1))
                                .value()
                        > flow.value())
                .toArray();
        assertThat(flow.criticalArcs()).isEqualTo(worthWidening);
    }

    private static FlowNetwork changed(FlowNetwork network, int[] sortedArcs, long capacity) {
        FlowNetwork.Builder copy = FlowNetwork.withVertices(network.vertices());
        for (int arc = 0; arc < network.arcs(); arc++) {
            boolean chosen = Arrays.binarySearch(sortedArcs, arc) >= 0;
            copy.arc(network.tail(arc), network.head(arc), chosen ? capacity : network.capacity(arc));
        }
        return copy.build(network.source(), network.sink());
    }

    private static long oracle(FlowNetwork network) {
        var graph = new SimpleDirectedWeightedGraph<Integer, DefaultWeightedEdge>(DefaultWeightedEdge.class);
        IntStream.range(0, network.vertices()).forEach(graph::addVertex);
        for (int arc = 0; arc < network.arcs(); arc++) {
            int tail = network.tail(arc);
            int head = network.head(arc);
            if (tail != head) {
                double parallel =
                        graph.addEdge(tail, head) == null ? graph.getEdgeWeight(graph.getEdge(tail, head)) : 0;
                graph.setEdgeWeight(tail, head, parallel + network.capacity(arc));
            }
        }
        return Math.round(new EdmondsKarpMFImpl<>(graph).getMaximumFlowValue(network.source(), network.sink()));
    }
}
