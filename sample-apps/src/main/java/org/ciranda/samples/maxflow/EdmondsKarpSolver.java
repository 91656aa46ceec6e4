package org.ciranda.samples.maxflow;

/** Fills one shortest path after another, with a breadth-first search for each. O(V E^2). */
final class EdmondsKarpSolver {
    private final ResidualGraph graph;
    private final int[] distance;
    private final int[] path;

    EdmondsKarpSolver(ResidualGraph graph) {
        this.graph = graph;
        this.distance = new int[graph.vertices];
        this.path = new int[graph.vertices];
    }

    void maximize() {
        while (graph.distancesFromSource(distance)) {
            int length = distance[graph.sink];
            long amount = Long.MAX_VALUE;
            for (int i = 0, vertex = graph.sink; i < length; i++) {
                path[i] = shortestEdgeInto(vertex);
                amount = Math.min(amount, graph.capacity[path[i]]);
                vertex = graph.tail(path[i]);
            }
            for (int i = 0; i < length; i++) {
                graph.push(path[i], amount);
            }
        }
    }

    private int shortestEdgeInto(int vertex) {
        int back = graph.first[vertex];
        while (distance[graph.head[back]] != distance[vertex] - 1 || graph.capacity[graph.reverse[back]] == 0) {
            back++;
        }
        return graph.reverse[back];
    }
}
