package org.ciranda.internal.client;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.data.KeeperCalls;
import org.ciranda.internal.data.RefPoller;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.DataMessages.RefsUsed;
import org.ciranda.internal.protocol.JobId;

/** This peer's way to the keeper of one graph, for all who read or borrow its values here. */
final class GraphConnection implements KeeperCalls {
    private static final Duration MAX_PAUSE = Duration.ofSeconds(5);

    /** How long a graph may stay unknown to every node that answers, before its refs are given up. */
    private static final Duration UNKNOWN_TIMEOUT = Duration.ofMinutes(10);

    private final GridClient client;
    private final KeeperConnection connection;
    private final RefPoller poller;
    private final ResettableTimer search;
    private final CoalescedTask reportUse;
    private final Map<Peer, List<Long>> used = new LinkedHashMap<>();
    private final List<Runnable> onClose = new ArrayList<>();
    private Duration pause = Duration.ofMillis(10);
    private Duration unknownFor = Duration.ZERO;
    private String waiting = "";
    private int unanswered;
    private boolean started;
    private boolean closed;

    /** For a graph that was submitted elsewhere. */
    GraphConnection(GridClient client, JobId job) {
        this(client, new KeeperConnection(client, job, reason -> {}, reason -> {}));
        started = false;
        search();
    }

    /** For a graph that was submitted here, which ends with its handle. */
    GraphConnection(GridClient client, KeeperConnection connection) {
        Loop loop = connection.loop();
        this.client = client;
        this.connection = connection;
        this.poller = new RefPoller(loop, this);
        this.search = new ResettableTimer(loop, this::search);
        this.reportUse = new CoalescedTask(loop, () -> {
            used.forEach((node, keys) -> connection.tell(new RefsUsed(job(), keys, node)));
            used.clear();
        });
        this.started = true;
    }

    @Override
    public JobId job() {
        return connection.job();
    }

    @Override
    public Optional<Peer> peer() {
        return connection.peer();
    }

    @Override
    public <R extends Record> void call(Request<R> request, Consumer<R> onReply) {
        if (unanswered++ == 0) {
            search.within(MAX_PAUSE);
        }
        connection.call(request, reply -> {
            unknownFor = Duration.ZERO;
            waiting = "";
            search.cancel();
            if (--unanswered > 0) {
                search.after(MAX_PAUSE);
            }
            onReply.accept(reply);
        });
    }

    /** Empty unless the graph has been looked for, and had no keeper. */
    String waiting() {
        return waiting;
    }

    RefPoller poller() {
        return poller;
    }

    void used(long key, Peer node) {
        used.computeIfAbsent(node, unused -> new ArrayList<>()).add(key);
        reportUse.request();
    }

    boolean isClosed() {
        return closed;
    }

    boolean isIdle() {
        return closed || (unanswered == 0 && poller.isIdle() && onClose.isEmpty());
    }

    /** Runs an action if the graph turns out to be gone, until the returned one is run. */
    Runnable watch(Runnable gone) {
        onClose.add(gone);
        return () -> onClose.remove(gone);
    }

    void close(String why) {
        closed = true;
        search.close();
        poller.close(why);
        List.copyOf(onClose).forEach(Runnable::run);
    }

    /** As {@link #close}, for a connection that no handle shares. */
    void disconnect(String why) {
        connection.close();
        close(why);
    }

    private void search() {
        client.find(Optional.of(job()), this::found, reason -> searchLater());
    }

    private void found(List<JobReport> reports) {
        if (closed) {
            return;
        }
        waiting = reports.isEmpty()
                ? "no node knows it"
                : reports.get(0).lacksMajority() ? reports.get(0).status().note() : "";
        unknownFor = reports.isEmpty() ? unknownFor.plus(pause) : Duration.ZERO;
        if (unknownFor.compareTo(UNKNOWN_TIMEOUT) > 0) {
            disconnect("no node knows job " + job() + ", which had it");
        } else if (!reports.isEmpty()
                && reports.get(0).role() == Role.KNOWS_END
                && reports.get(0).resultsAreGone()) {
            disconnect("job " + job() + ", which had it, has ended");
        } else {
            if (!started && !reports.isEmpty()) {
                started = true;
                connection.start(reports.get(0).nodes());
            }
            searchLater();
        }
    }

    private void searchLater() {
        pause = started ? MAX_PAUSE : Comparators.min(pause.multipliedBy(2), MAX_PAUSE);
        if (unanswered > 0) {
            search.after(pause);
        }
    }
}
