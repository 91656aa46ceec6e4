package org.ciranda.internal.client;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.protocol.RefValue;

/** Reads and borrows the values of graphs, for a peer's programs and for the jobs that it keeps. */
public final class RefClient {
    private static final int MAX_IDLE_CONNECTIONS = 64;

    private final GridClient client;
    private final RandomGenerator random;
    private final Map<JobId, GraphConnection> submitted = new HashMap<>();
    private final Map<JobId, GraphConnection> others = new LinkedHashMap<>(16, 0.75f, true);

    RefClient(GridClient client, RandomGenerator random) {
        this.client = client;
        this.random = random;
    }

    /** @param missing whether the value's blobs were not where the keeper last said */
    public void read(RefId ref, boolean missing, Consumer<RefValue> read) {
        GraphConnection asked = connection(ref.job());
        asked.poller()
                .read(
                        ref,
                        missing,
                        value -> {
                            if (asked.isClosed() && !asked.equals(connection(ref.job()))) {
                                read(ref, missing, read);
                            } else {
                                read.accept(value);
                            }
                        },
                        () -> {});
    }

    /** Tells a value's graph where the value has been used, so that the next task that needs it goes there too. */
    public void used(RefId ref, Peer node) {
        connection(ref.job()).used(ref.key(), node);
    }

    public Borrower newBorrower() {
        return new Borrower(this, client.messenger().loop(), random.nextLong() | 1);
    }

    void submitted(KeeperConnection graph) {
        submitted.put(graph.job(), new GraphConnection(client, graph));
    }

    /**
     * A graph that was submitted here has ended, or was given up. Its refs say so from now on.
     *
     * @param valuesKept whether its refs can be read from its holders instead, as those of any other program's graph are
     */
    void ended(JobId graph, String why, boolean valuesKept) {
        GraphConnection connection = submitted.remove(graph);
        if (connection != null) {
            if (!valuesKept) {
                others.put(graph, connection);
            }
            connection.close(why);
        }
    }

    GraphConnection connection(JobId graph) {
        GraphConnection known = submitted.containsKey(graph) ? submitted.get(graph) : others.get(graph);
        if (known != null) {
            return known;
        }
        for (Iterator<GraphConnection> oldest = others.values().iterator();
                others.size() > MAX_IDLE_CONNECTIONS && oldest.hasNext(); ) {
            if (oldest.next().isIdle()) {
                oldest.remove();
            }
        }
        GraphConnection opened = new GraphConnection(client, graph);
        others.put(graph, opened);
        return opened;
    }
}
