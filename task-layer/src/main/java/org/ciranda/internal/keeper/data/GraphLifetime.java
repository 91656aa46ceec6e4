package org.ciranda.internal.keeper.data;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.ciranda.internal.graph.Reachability;
import org.ciranda.internal.graph.TaskGraph;
import org.ciranda.internal.graph.Vertex;
import org.ciranda.internal.protocol.BlobOwner;
import org.ciranda.internal.protocol.DataMessages.Loan;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.FetchFailure;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.storage.Budget;

/** Decides how long a graph's values live, and so the graph: it keeps the loans, sweeps away what nobody needs, and allows the end. */
final class GraphLifetime {
    /** How long a loan lasts without a renewal. The submitter's runs out only while no task is open. */
    private static final Duration LOAN_TIMEOUT = Duration.ofMinutes(10);

    private static final Duration RENEWAL_INTERVAL = Duration.ofMinutes(1);

    /** A sweep takes time for each vertex, so a larger graph is swept less often. */
    private static final int VERTICES_PER_HEARTBEAT = 10_000;

    private final DataHost host;
    private final TaskGraph graph;
    private final GraphValues values;
    private final RefResolver resolver;
    private final Retention retention;
    private final Budget memory;
    private final Map<Long, Duration> silence = new HashMap<>();

    /** For a detached graph that is about to end: the tasks whose values are on the holders as results, or on their way there. */
    private final Map<Long, Boolean> results = new HashMap<>();

    private Duration sinceRenewal = RENEWAL_INTERVAL;
    private int heartbeatsSinceSweep;
    private long charged;
    private boolean changed = true;

    GraphLifetime(
            DataHost host,
            TaskGraph graph,
            GraphValues values,
            RefResolver resolver,
            Retention retention,
            Budget memory) {
        this.host = host;
        this.graph = graph;
        this.values = values;
        this.resolver = resolver;
        this.retention = retention;
        this.memory = memory;
    }

    void lend(Loan loan) {
        silence.remove(loan.borrower());
        if (loan.sequence() > graph.sequenceOf(loan.borrower())
                && !(loan.added().isEmpty() && loan.removed().isEmpty())) {
            append(new LogEntry.Lent(loan));
            changed = true;
        }
    }

    /** A task has ended, so some values may no longer be needed. */
    void changed() {
        changed = true;
    }

    void heartbeat(Duration elapsed) {
        List<Long> borrowers = graph.borrowers();
        silence.keySet().retainAll(new HashSet<>(borrowers));
        for (long borrower : borrowers) {
            boolean counts = borrower != Loan.SUBMITTER
                    || (graph.unfinished() == 0 && !host.job().detached());
            if (counts && silence.merge(borrower, elapsed, Duration::plus).compareTo(LOAN_TIMEOUT) > 0) {
                lend(new Loan(
                        borrower, graph.sequenceOf(borrower) + 1, List.of(), List.copyOf(graph.borrowedBy(borrower))));
            }
        }
        sinceRenewal = sinceRenewal.plus(elapsed);
        if (sinceRenewal.compareTo(RENEWAL_INTERVAL) >= 0) {
            sinceRenewal = Duration.ZERO;
            values.renew();
        }
        if (++heartbeatsSinceSweep > graph.vertices().size() / VERTICES_PER_HEARTBEAT) {
            sweep();
        }
    }

    /** Counts the graph against the node's memory, and fails it rather than let it exhaust that. */
    void charge() {
        if (graph.weight() > memory.limit()) {
            sweep();
        }
        memory.use(graph.weight() - charged);
        charged = graph.weight();
        if (charged > memory.limit()) {
            host.fail(
                    "its %d open refs and tasks take more than the %d MB that its keeper has for them. Close the refs that are no longer needed"
                            .formatted(graph.vertices().size(), memory.limit() >> 20));
        }
    }

    /** Asked when no task is open or to come. A detached graph first makes its open values safe, as its results. */
    boolean mayEnd() {
        if (graph.borrowers().stream()
                .anyMatch(borrower -> borrower != Loan.SUBMITTER || !host.job().detached())) {
            return false;
        }
        sweep();
        Reachability reachability = new Reachability(graph, host.job().id());
        List<Vertex> unsafe = graph.vertices().stream()
                .filter(vertex -> reachability.isNeeded(vertex)
                        && !Envelope.blobsOf(vertex.value()).isEmpty())
                .filter(vertex -> !results.getOrDefault(vertex.task(), false))
                .toList();
        unsafe.stream().filter(vertex -> !results.containsKey(vertex.task())).forEach(this::keepAsResult);
        return unsafe.isEmpty();
    }

    void close() {
        memory.use(-charged);
        charged = 0;
    }

    private void keepAsResult(Vertex vertex) {
        values.demand(vertex.key());
        resolver.find(new RefId(host.job().id(), vertex.key())).ifPresent(value -> {
            results.put(vertex.task(), value.task() < 0);
            if (value.task() >= 0) {
                BlobOwner.Needs needs = new BlobOwner.Needs(outputOf(vertex), value.blobs(), List.of());
                retention.retain(List.of(needs), value.sources(), failure -> {
                    results.put(vertex.task(), true);
                    if (failure.filter(why -> why.kind() == FetchFailure.Kind.TOO_LARGE)
                            .isPresent()) {
                        host.fail(failure.get().reason());
                    } else if (failure.isPresent()) {
                        results.remove(vertex.task());
                        values.check(value);
                    }
                });
            }
        });
    }

    private void sweep() {
        heartbeatsSinceSweep = 0;
        if (!changed) {
            return;
        }
        changed = false;
        Reachability reachability = new Reachability(graph, host.job().id());
        List<Vertex> freed = reachability.freeable();
        List<Vertex> dropped = reachability.unreachable();
        if (!freed.isEmpty() || !dropped.isEmpty()) {
            append(new LogEntry.Swept(
                    freed.stream().map(Vertex::key).toList(),
                    dropped.stream().map(Vertex::key).toList()));
        }
        Iterables.concat(freed, dropped)
                .forEach(vertex ->
                        values.free(vertex, resolver.forget(new RefId(host.job().id(), vertex.key()))));
        for (Vertex vertex : dropped) {
            retention.release(new BlobOwner.GraphInput(vertex.key()));
            if (!BlobOwner.Needs.of(
                            outputOf(vertex),
                            List.of(vertex.value()),
                            host.job().id())
                    .isEmpty()) {
                retention.release(outputOf(vertex));
            }
        }
    }

    private static BlobOwner outputOf(Vertex vertex) {
        return new BlobOwner.Output(vertex.task(), vertex.value().hashCode());
    }

    private void append(LogEntry entry) {
        host.append(entry);
        graph.apply(entry);
    }
}
