package org.ciranda.samples.maxflow;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A maximum flow through a network, and the arcs that limit it. For use by one thread. */
public final class MaxFlow {
    private final FlowNetwork network;
    private final ResidualGraph graph;

    MaxFlow(FlowNetwork network, ResidualGraph graph) {
        this.network = network;
        this.graph = graph;
    }

    /** How much goes from the source to the sink. */
    public long value() {
        long value = 0;
        for (int arc = 0; arc < network.arcs(); arc++) {
            value += network.head(arc) == network.sink() ? flow(arc) : 0;
            value -= network.tail(arc) == network.sink() ? flow(arc) : 0;
        }
        return value;
    }

    public long flow(int arc) {
        return graph.flow(arc);
    }

    /**
     * The arcs of the minimum cut that is nearest to the source, in ascending order. That cut is the same for every
     * maximum flow, and its capacities add up to {@link #value}.
     */
    public int[] minimumCut() {
        int[] distance = new int[graph.vertices];
        graph.distancesFromSource(distance);
        return IntStream.range(0, network.arcs())
                .filter(arc -> reached(distance[network.tail(arc)]) && !reached(distance[network.head(arc)]))
                .toArray();
    }

    /**
     * The arcs that are in every minimum cut: more capacity on any one of them gives more flow. There may be none, as
     * when two equally narrow arcs follow each other.
     */
    public int[] criticalArcs() {
        int[] distance = new int[graph.vertices];
        graph.distancesTo(graph.sink, graph.source, distance);
        return Arrays.stream(minimumCut())
                .filter(arc -> reached(distance[network.head(arc)]))
                .toArray();
    }

    private boolean reached(int distance) {
        return distance < graph.vertices;
    }
}
