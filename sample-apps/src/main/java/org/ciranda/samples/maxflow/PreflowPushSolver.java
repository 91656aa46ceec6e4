package org.ciranda.samples.maxflow;

/**
 * Goldberg and Tarjan's push-relabel method in FIFO order, with gap and global relabelling. O(V^3).
 *
 * <p>It floods the source's edges, drains what it can to the sink, and then drains the rest back to the source, which
 * turns the preflow into a flow.
 */
final class PreflowPushSolver {
    private final ResidualGraph graph;
    private final VertexHeights heights;
    private final long[] excess;
    /** For each vertex, the first edge that may lead downhill. */
    private final int[] current;

    /** A ring of the vertices with excess. None is in it twice. */
    private final int[] active;

    private int oldestActive;
    private int activeCount;
    private int relabelsSinceGlobal;

    PreflowPushSolver(ResidualGraph graph) {
        this.graph = graph;
        this.heights = new VertexHeights(graph.vertices);
        this.excess = new long[graph.vertices];
        this.current = new int[graph.vertices];
        this.active = new int[graph.vertices];
    }

    void maximize() {
        for (int edge = graph.first[graph.source]; edge < graph.first[graph.source + 1]; edge++) {
            if (graph.head[edge] != graph.source) {
                excess[graph.head[edge]] += graph.capacity[edge];
                graph.push(edge, graph.capacity[edge]);
            }
        }
        drain(graph.sink, graph.source);
        drain(graph.source, graph.sink);
    }

    private void drain(int target, int avoided) {
        for (int vertex = 0; vertex < graph.vertices; vertex++) {
            if (excess[vertex] > 0) {
                activate(vertex);
            }
        }
        relabelGlobally(target, avoided);
        while (activeCount > 0) {
            discharge(nextActive());
            if (relabelsSinceGlobal > graph.vertices / 2) {
                relabelGlobally(target, avoided);
            }
        }
    }

    private void discharge(int vertex) {
        while (!heights.isCutOff(vertex) && !pushDownhill(vertex)) {
            relabel(vertex);
        }
    }

    /** Returns whether all of the excess went. */
    private boolean pushDownhill(int vertex) {
        int below = heights.of(vertex) - 1;
        for (int edge = current[vertex], end = graph.first[vertex + 1]; edge < end; edge++) {
            int other = graph.head[edge];
            if (graph.capacity[edge] > 0 && heights.of(other) == below) {
                long amount = Math.min(excess[vertex], graph.capacity[edge]);
                if (excess[other] == 0) {
                    activate(other);
                }
                graph.push(edge, amount);
                excess[other] += amount;
                excess[vertex] -= amount;
                if (excess[vertex] == 0) {
                    current[vertex] = edge;
                    return true;
                }
            }
        }
        return false;
    }

    private void relabel(int vertex) {
        int lowest = graph.vertices;
        for (int edge = graph.first[vertex], end = graph.first[vertex + 1]; edge < end; edge++) {
            if (graph.capacity[edge] > 0 && heights.of(graph.head[edge]) < lowest) {
                lowest = heights.of(graph.head[edge]);
                current[vertex] = edge;
            }
        }
        heights.raise(vertex, lowest + 1);
        relabelsSinceGlobal++;
    }

    private void relabelGlobally(int target, int avoided) {
        heights.reset(distance -> graph.distancesTo(target, avoided, distance));
        System.arraycopy(graph.first, 0, current, 0, graph.vertices);
        relabelsSinceGlobal = 0;
    }

    private void activate(int vertex) {
        if (vertex != graph.source && vertex != graph.sink) {
            active[(oldestActive + activeCount++) % active.length] = vertex;
        }
    }

    private int nextActive() {
        int vertex = active[oldestActive];
        oldestActive = (oldestActive + 1) % active.length;
        activeCount--;
        return vertex;
    }
}
