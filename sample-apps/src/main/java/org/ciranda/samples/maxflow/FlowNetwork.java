package org.ciranda.samples.maxflow;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;

/**
 * An immutable directed graph with capacities, a source and a sink. Vertices and arcs are numbered from 0. Parallel
 * arcs and self-loops are allowed.
 */
public final class FlowNetwork implements Serializable {
    public static final int MAX_VERTICES = 10_000_000;
    public static final int MAX_ARCS = 20_000_000;

    private static final long serialVersionUID = 1;

    private final int vertices;
    private final int source;
    private final int sink;
    private final int[] tails;
    private final int[] heads;
    private final long[] capacities;

    private FlowNetwork(Builder builder, int source, int sink) {
        this.vertices = builder.vertices;
        this.source = Objects.checkIndex(source, vertices);
        this.sink = Objects.checkIndex(sink, vertices);
        this.tails = Arrays.copyOf(builder.tails, builder.arcs);
        this.heads = Arrays.copyOf(builder.heads, builder.arcs);
        this.capacities = Arrays.copyOf(builder.capacities, builder.arcs);
        require(source != sink, "the source and the sink are the same vertex");
        requireSupplyToFit();
    }

    /** No flow or excess can exceed what leaves the source, so the solvers need no overflow checks of their own. */
    private void requireSupplyToFit() {
        long supply = 0;
        for (int arc = 0; arc < arcs(); arc++) {
            if (tails[arc] == source && heads[arc] != source) {
                supply += capacities[arc];
                require(supply >= 0, "the capacities out of the source add up to more than 2^63 - 1");
            }
        }
    }

    public static Builder withVertices(int vertices) {
        return new Builder(vertices);
    }

    public int vertices() {
        return vertices;
    }

    public int arcs() {
        return tails.length;
    }

    public int source() {
        return source;
    }

    public int sink() {
        return sink;
    }

    public int tail(int arc) {
        return tails[arc];
    }

    public int head(int arc) {
        return heads[arc];
    }

    public long capacity(int arc) {
        return capacities[arc];
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }

    /** Collects arcs, and numbers them in the order given. */
    public static final class Builder {
        private final int vertices;
        private int arcs;
        private int[] tails = new int[16];
        private int[] heads = new int[16];
        private long[] capacities = new long[16];

        private Builder(int vertices) {
            require(vertices <= MAX_VERTICES, "a network has at most " + MAX_VERTICES + " vertices");
            this.vertices = vertices;
        }

        public Builder arc(int tail, int head, long capacity) {
            require(capacity >= 0, "a capacity cannot be negative");
            require(arcs < MAX_ARCS, "a network has at most " + MAX_ARCS + " arcs");
            if (arcs == tails.length) {
                tails = Arrays.copyOf(tails, 2 * arcs);
                heads = Arrays.copyOf(heads, 2 * arcs);
                capacities = Arrays.copyOf(capacities, 2 * arcs);
            }
            tails[arcs] = Objects.checkIndex(tail, vertices);
            heads[arcs] = Objects.checkIndex(head, vertices);
            capacities[arcs++] = capacity;
            return this;
        }

        /** The number of arcs so far, which is also the number that the next one gets. */
        public int arcs() {
            return arcs;
        }

        public FlowNetwork build(int source, int sink) {
            return new FlowNetwork(this, source, sink);
        }
    }
}
