package org.ciranda.internal.keeper.data;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Peer;
import org.ciranda.internal.graph.TaskGraph;
import org.ciranda.internal.graph.Vertex;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.DataMessages.DropBlobs;
import org.ciranda.internal.protocol.DataMessages.FreeValues;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.FetchFailure;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.protocol.RefValue;

/** The values of a job's own graph: which are ready, what is done when one is missing, and freeing those that nobody needs. */
final class GraphValues implements RefResolver.Local {
    static final String CLOSED = "the ref was closed, or the program that had it went away";

    /** How long a value waits to be tried again, when its holders cannot be reached. */
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

    private final DataServices services;
    private final DataHost host;
    private final JobSpec job;
    private final TaskGraph graph;
    private final Consumer<RefId> onChange;
    private final Consumer<RefId> onCopied;

    /** Values whose outcome is not yet committed, or whose blobs are being looked for. */
    private final Multiset<Long> withheld = HashMultiset.create();

    /** Values that cannot be computed again, and that no holder has. */
    private final Set<Long> lost = new HashSet<>();

    /** The values that are being computed again, as they were. */
    private final Map<Long, Bytes> recomputing = new HashMap<>();

    private final SetMultimap<Peer, Long> toFree = LinkedHashMultimap.create();
    private final Set<Peer> makers = new LinkedHashSet<>();
    private boolean warnedOfDifference;

    /** @param onCopied is told of a value that this node has fetched */
    GraphValues(
            DataServices services, DataHost host, TaskGraph graph, Consumer<RefId> onChange, Consumer<RefId> onCopied) {
        this.onCopied = onCopied;
        this.services = services;
        this.host = host;
        this.job = host.job();
        this.graph = graph;
        this.onChange = onChange;
        graph.vertices().forEach(vertex -> vertex.maker().ifPresent(makers::add));
    }

    @Override
    public Optional<RefValue> find(long key) {
        RefId ref = new RefId(job.id(), key);
        Vertex vertex = graph.find(key).orElse(null);
        if (vertex == null) {
            return key >= graph.submitted() && !host.isComplete()
                    ? Optional.empty()
                    : Optional.of(RefValue.gone(ref, CLOSED));
        } else if (lost.contains(key)) {
            return Optional.of(
                    RefValue.gone(ref, "every copy of its value is damaged or lost, and it cannot be computed again"));
        } else if (!vertex.isFinished() || vertex.isFreed() || withheld.contains(key)) {
            return Optional.empty();
        }
        RefValue value = TaskGraph.valueOf(job, vertex);
        return Optional.of(
                value.blobs().isEmpty()
                        ? value
                        : value.at(
                                vertex.maker().stream().toList(),
                                vertex.maker().isPresent() ? List.of() : host.replicas()));
    }

    @Override
    public void demand(long key) {
        graph.find(key).filter(Vertex::isFreed).ifPresent(vertex -> {
            recomputing.put(key, vertex.value());
            graph.apply(host.addTasks(
                    List.of(vertex.input()), List.of(new LogEntry.TaskKey(key, vertex.parent())), host.isComplete()));
        });
    }

    /** This node tries to fetch the value. If that works, it is one more source. If not, the value is lost. */
    @Override
    public void check(RefValue value) {
        long key = value.ref().key();
        withheld.add(key);
        services.kept()
                .recover(
                        value.blobs(),
                        value.sources(),
                        failure ->
                                services.messenger().loop().execute(() -> host.execute(() -> checked(value, failure))));
    }

    /** A task of the graph has its outcome, which others may see once that is committed. */
    void finished(Vertex vertex) {
        vertex.maker().ifPresent(makers::add);
        Bytes before = recomputing.remove(vertex.key());
        if (before != null && !before.equals(vertex.value()) && !warnedOfDifference) {
            warnedOfDifference = true;
            host.notice(
                    "a lost value was computed again, and came out differently. Make tasks deterministic, or the job not repeatable");
        }
        withheld.add(vertex.key());
        host.whenCommitted(() -> show(vertex.key()));
    }

    /** Whether a node has the one copy of a task's outcome. */
    boolean isMadeBy(Peer node, long task) {
        return graph.vertices().stream()
                .anyMatch(vertex -> vertex.task() == task
                        && !vertex.isFreed()
                        && vertex.maker().equals(Optional.of(node)));
    }

    /** Tells a node that it need not keep what it made for a task. */
    void free(Peer maker, long task) {
        if (toFree.isEmpty()) {
            host.whenCommitted(() -> {
                toFree.asMap()
                        .forEach((node, tasks) ->
                                services.messenger().tell(node, new FreeValues(job.id(), List.copyOf(tasks), false)));
                toFree.clear();
            });
        }
        toFree.put(maker, task);
    }

    /** @param users the nodes that may have the value cached */
    void free(Vertex vertex, List<Peer> users) {
        lost.remove(vertex.key());
        List<Blob> blobs = Envelope.blobsOf(vertex.value());
        if (!vertex.isFreed() && !blobs.isEmpty()) {
            vertex.maker().ifPresent(maker -> free(maker, vertex.task()));
            Stream.concat(users.stream(), vertex.maker().isPresent() ? Stream.empty() : host.replicas().stream())
                    .distinct()
                    .forEach(node -> services.messenger().tell(node, new DropBlobs(blobs)));
        }
    }

    /** A node frees a graph's values if it hears nothing of the graph for a long time. */
    void renew() {
        makers.forEach(maker -> services.messenger().tell(maker, new FreeValues(job.id(), List.of(), false)));
    }

    void freeAll() {
        makers.forEach(maker -> services.messenger().tell(maker, new FreeValues(job.id(), List.of(), true)));
    }

    private void checked(RefValue value, Optional<FetchFailure> failure) {
        long key = value.ref().key();
        Vertex vertex = graph.find(key)
                .filter(now -> now.task() == value.task() && !now.isFreed())
                .orElse(null);
        FetchFailure.Kind kind = failure.map(FetchFailure::kind).orElse(null);
        if (vertex == null || kind == null) {
            show(key);
            if (vertex != null) {
                onCopied.accept(value.ref());
            }
        } else if (vertex.maker().isPresent()) {
            LogEntry.Swept entry = new LogEntry.Swept(List.of(key), List.of());
            free(vertex.maker().get(), vertex.task());
            host.append(entry);
            graph.apply(entry);
            show(key);
        } else if (kind == FetchFailure.Kind.MISSING) {
            lost.add(key);
            show(key);
        } else {
            services.messenger().loop().schedule(RETRY_DELAY, () -> host.execute(() -> show(key)));
        }
    }

    private void show(long key) {
        withheld.remove(key);
        onChange.accept(new RefId(job.id(), key));
    }
}
