package org.ciranda.internal.graph;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.JobId;

/**
 * Which vertices of a graph are still of use. A value is <i>needed</i> if it is borrowed, or if a task or a needed value names it. A
 * vertex is only <i>remembered</i> if it would take part in computing a needed value again. Then it keeps its input, but not blobs
 * that can be made anew.
 */
public final class Reachability {
    private final TaskGraph graph;
    private final JobId job;
    private final Set<Long> needed = new HashSet<>();
    private final Set<Long> remembered = new HashSet<>();

    public Reachability(TaskGraph graph, JobId job) {
        this.graph = graph;
        this.job = job;
        Deque<Long> toNeed = new ArrayDeque<>();
        Deque<Long> toRemember = new ArrayDeque<>();
        graph.borrowers().forEach(borrower -> toNeed.addAll(graph.borrowedBy(borrower)));
        for (Vertex vertex : graph.vertices()) {
            if (!vertex.isFinished()
                    || vertex.parent()
                            .flatMap(graph::find)
                            .filter(parent -> !parent.isFinished())
                            .isPresent()) {
                toNeed.add(vertex.key());
            }
        }
        while (!toNeed.isEmpty()) {
            graph.find(toNeed.remove())
                    .filter(vertex -> needed.add(vertex.key()))
                    .ifPresent(vertex -> {
                        addRefs(vertex.input(), vertex.isFinished() ? toRemember : toNeed);
                        addRefs(vertex.value(), toNeed);
                    });
        }
        while (!toRemember.isEmpty()) {
            graph.find(toRemember.remove())
                    .filter(vertex -> !needed.contains(vertex.key()) && remembered.add(vertex.key()))
                    .ifPresent(vertex ->
                            addRefs(vertex.maker().isPresent() ? vertex.input() : vertex.value(), toRemember));
        }
    }

    public boolean isNeeded(Vertex vertex) {
        return needed.contains(vertex.key());
    }

    /** The vertices that nothing can name any more. */
    public List<Vertex> unreachable() {
        return graph.vertices().stream()
                .filter(vertex -> !isNeeded(vertex) && !remembered.contains(vertex.key()))
                .toList();
    }

    /** The remembered vertices that still have blobs to free. */
    public List<Vertex> freeable() {
        return graph.vertices().stream()
                .filter(vertex ->
                        remembered.contains(vertex.key()) && vertex.maker().isPresent() && !vertex.isFreed())
                .toList();
    }

    private void addRefs(Bytes value, Deque<Long> keys) {
        Envelope.refsOf(value).stream().filter(ref -> ref.job().equals(job)).forEach(ref -> keys.add(ref.key()));
    }
}
