package org.ciranda.samples.maxflow;

import java.util.Arrays;
import java.util.concurrent.CancellationException;

/**
 * The residual graph that a solver works on. Each arc becomes two edges, one in each direction. The edges out of vertex
 * {@code v} are {@code first[v]} to {@code first[v + 1] - 1}, so that a scan reads memory in order.
 */
final class ResidualGraph {
    final int vertices;
    final int source;
    final int sink;
    final int[] first;
    final int[] head;
    final int[] reverse;
    /** How much more each edge can carry. */
    final long[] capacity;

    private final int[] backwardEdgeOfArc;
    private final int[] queue;

    ResidualGraph(FlowNetwork network) {
        vertices = network.vertices();
        source = network.source();
        sink = network.sink();
        first = firstEdges(network);
        head = new int[2 * network.arcs()];
        reverse = new int[head.length];
        capacity = new long[head.length];
        backwardEdgeOfArc = new int[network.arcs()];
        queue = new int[vertices];

        int[] next = first.clone();
        for (int arc = 0; arc < network.arcs(); arc++) {
            int forward = next[network.tail(arc)]++;
            int backward = next[network.head(arc)]++;
            head[forward] = network.head(arc);
            head[backward] = network.tail(arc);
            reverse[forward] = backward;
            reverse[backward] = forward;
            capacity[forward] = network.capacity(arc);
            backwardEdgeOfArc[arc] = backward;
        }
    }

    private static int[] firstEdges(FlowNetwork network) {
        int[] first = new int[network.vertices() + 1];
        for (int arc = 0; arc < network.arcs(); arc++) {
            first[network.tail(arc) + 1]++;
            first[network.head(arc) + 1]++;
        }
        for (int vertex = 0; vertex < network.vertices(); vertex++) {
            first[vertex + 1] += first[vertex];
        }
        return first;
    }

    int tail(int edge) {
        return head[reverse[edge]];
    }

    long flow(int arc) {
        return capacity[backwardEdgeOfArc[arc]];
    }

    void push(int edge, long amount) {
        capacity[edge] -= amount;
        capacity[reverse[edge]] += amount;
    }

    /**
     * Finds how many edges with room lie between each vertex and {@code target}, on paths that do not pass through
     * {@code avoided}. A vertex with no such path gets the distance {@link #vertices}.
     */
    void distancesTo(int target, int avoided, int[] distance) {
        stopIfInterrupted();
        Arrays.fill(distance, vertices);
        distance[target] = 0;
        queue[0] = target;
        for (int taken = 0, added = 1; taken < added; taken++) {
            int vertex = queue[taken];
            for (int edge = first[vertex], end = first[vertex + 1]; edge < end; edge++) {
                int other = head[edge];
                if (distance[other] == vertices && other != avoided && capacity[reverse[edge]] > 0) {
                    distance[other] = distance[vertex] + 1;
                    queue[added++] = other;
                }
            }
        }
    }

    /**
     * Finds how many edges with room lie between the source and each vertex, or {@link #vertices} if there is no path.
     * The search ends as soon as it meets the sink.
     *
     * @return whether it met the sink
     */
    boolean distancesFromSource(int[] distance) {
        stopIfInterrupted();
        Arrays.fill(distance, vertices);
        distance[source] = 0;
        queue[0] = source;
        for (int taken = 0, added = 1; taken < added && distance[sink] == vertices; taken++) {
            int vertex = queue[taken];
            for (int edge = first[vertex], end = first[vertex + 1]; edge < end; edge++) {
                if (capacity[edge] > 0 && distance[head[edge]] == vertices) {
                    distance[head[edge]] = distance[vertex] + 1;
                    queue[added++] = head[edge];
                }
            }
        }
        return distance[sink] < vertices;
    }

    /** Every solver searches often, so this is where a cancelled task gives up its slot. */
    private static void stopIfInterrupted() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the solver was interrupted");
        }
    }
}
