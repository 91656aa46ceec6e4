package org.ciranda.samples.maxflow;

/**
 * Fills all shortest paths after each breadth-first search. O(V^2 E).
 *
 * <p>Levels count from the source and paths are traced back from the sink, so the only dead ends are those that this
 * phase has made.
 */
final class DinicSolver {
    private static final int NONE = -1;

    private final ResidualGraph graph;
    private final int[] level;
    /** For each vertex, the first edge that this phase has not ruled out. */
    private final int[] current;
    /** Edges from the sink backwards: an explicit stack, as a path may be millions of edges long. */
    private final int[] path;

    DinicSolver(ResidualGraph graph) {
        this.graph = graph;
        this.level = new int[graph.vertices];
        this.current = new int[graph.vertices];
        this.path = new int[graph.vertices];
    }

    void maximize() {
        while (graph.distancesFromSource(level)) {
            System.arraycopy(graph.first, 0, current, 0, graph.vertices);
            pushBlockingFlow();
        }
    }

    private void pushBlockingFlow() {
        int length = 0;
        while (length >= 0) {
            int vertex = length == 0 ? graph.sink : graph.tail(path[length - 1]);
            if (vertex == graph.source) {
                length = fillPath(length);
                continue;
            }
            int edge = nextEdgeInto(vertex);
            if (edge == NONE) {
                level[vertex] = graph.vertices;
                length--;
            } else {
                path[length++] = edge;
            }
        }
    }

    private int nextEdgeInto(int vertex) {
        int below = level[vertex] - 1;
        for (int back = current[vertex], end = graph.first[vertex + 1]; back < end; back++) {
            if (level[graph.head[back]] == below && graph.capacity[graph.reverse[back]] > 0) {
                current[vertex] = back;
                return graph.reverse[back];
            }
        }
        return NONE;
    }

    /** Returns the length of the part of the path that still has room. */
    private int fillPath(int length) {
        int narrowest = 0;
        for (int i = 1; i < length; i++) {
            if (graph.capacity[path[i]] < graph.capacity[path[narrowest]]) {
                narrowest = i;
            }
        }
        long amount = graph.capacity[path[narrowest]];
        for (int i = 0; i < length; i++) {
            graph.push(path[i], amount);
        }
        return narrowest;
    }
}
