package org.ciranda.samples.maxflow;

import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The heights of {@link PreflowPushSolver}, with the gap rule: when a height empties, no vertex above it can reach the
 * target. The vertices of each height form a doubly linked list, so a gap costs only as much as the vertices that it
 * cuts off.
 */
final class VertexHeights {
    private static final int NONE = -1;

    /** The height of a vertex that has no path to the target. */
    private final int cutOff;

    private final int[] height;
    private final int[] firstAt;
    private final int[] next;
    private final int[] previous;

    VertexHeights(int vertices) {
        cutOff = vertices;
        height = new int[vertices];
        firstAt = new int[vertices + 1];
        next = new int[vertices];
        previous = new int[vertices];
    }

    int of(int vertex) {
        return height[vertex];
    }

    boolean isCutOff(int vertex) {
        return height[vertex] == cutOff;
    }

    /** Takes new heights from a search that writes them into the array it is given. */
    void reset(Consumer<int[]> search) {
        search.accept(height);
        Arrays.fill(firstAt, NONE);
        for (int vertex = 0; vertex < height.length; vertex++) {
            link(vertex);
        }
    }

    void raise(int vertex, int newHeight) {
        int oldHeight = height[vertex];
        unlink(vertex);
        if (firstAt[oldHeight] == NONE) {
            height[vertex] = cutOff;
            cutOffAbove(oldHeight);
        } else {
            height[vertex] = Math.min(newHeight, cutOff);
            link(vertex);
        }
    }

    private void cutOffAbove(int gap) {
        for (int above = gap + 1; firstAt[above] != NONE; above++) {
            for (int vertex = firstAt[above]; vertex != NONE; vertex = next[vertex]) {
                height[vertex] = cutOff;
            }
            firstAt[above] = NONE;
        }
    }

    private void link(int vertex) {
        if (isCutOff(vertex)) {
            return;
        }
        previous[vertex] = NONE;
        next[vertex] = firstAt[height[vertex]];
        if (next[vertex] != NONE) {
            previous[next[vertex]] = vertex;
        }
        firstAt[height[vertex]] = vertex;
    }

    private void unlink(int vertex) {
        if (previous[vertex] == NONE) {
            firstAt[height[vertex]] = next[vertex];
        } else {
            next[previous[vertex]] = next[vertex];
        }
        if (next[vertex] != NONE) {
            previous[next[vertex]] = previous[vertex];
        }
    }
}
