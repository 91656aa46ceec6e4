package org.ciranda.internal.keeper;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.membership.Membership;
import org.ciranda.internal.membership.NodeList;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.NodeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Finds the nodes that a job knows. On a small grid those are all nodes, which the keeper's node knows anyway. On a large grid
 * they are the owners of the job's keys, and as many others as a {@link NodeSearch} finds for its backlog.
 *
 * <p>A recruited node is on standby, and hears nothing of the job until {@link JobNodes} introduces it.
 */
final class Recruiter {
    /** Each change makes the keeper sort all its nodes again, so a job with many nodes gathers changes for longer. */
    private static final Duration PUBLISH_DELAY_PER_NODE = Duration.ofNanos(20_000);

    /** The user is not told that no node can run the job while the first search may yet find one. */
    private static final Duration FIRST_SEARCH_TIMEOUT = Duration.ofSeconds(5);

    private final Membership membership;
    private final Loop loop;
    private final Consumer<List<NodeInfo>> onChange;
    private final NodeSearch search;
    private final ResettableTimer publishTimer;
    private final Optional<Id> onlyNode;
    private final long startedAt;
    private final Map<Id, NodeInfo> members = new LinkedHashMap<>();
    private final List<Runnable> afterPublish = new ArrayList<>();
    private Runnable unwatch = () -> {};
    private @Nullable NodeList neighbours;
    private boolean closed;

    /** @param onChange receives the recruited nodes, and those that were found unsuitable */
    Recruiter(
            Keeper.Services services,
            JobSpec job,
            Eligibility eligibility,
            Consumer<List<NodeInfo>> onChange,
            Runnable requestPass) {
        this.membership = services.membership();
        this.loop = services.messenger().loop();
        this.onChange = onChange;
        this.search = new NodeSearch(services, job, eligibility, this, requestPass);
        this.publishTimer = new ResettableTimer(loop, this::publish);
        this.onlyNode = job.settings().requirements().onlyNode();
        this.startedAt = loop.nanos();
    }

    /** @param known the nodes that have attempts from an earlier keeper */
    void start(List<Id> known) {
        unwatch = membership.watchNeighbours(this::neighboursListed);
        known.forEach(this::find);
    }

    /** Searches the ring if the job lacks slots or nodes. */
    void need(long slots, long nodes, boolean urgent) {
        if (isOnLargeGrid() && onlyNode.isEmpty()) {
            search.need(slots, nodes, urgent);
        }
    }

    /** Whether more nodes are about to come, so that waiting tasks are better placed a moment later. */
    boolean isGrowing() {
        return neighbours == null || (isOnLargeGrid() && search.isGrowing());
    }

    boolean isInFirstSearch() {
        return isOnLargeGrid() && search.isInFirstRound() && loop.nanos() - startedAt < FIRST_SEARCH_TIMEOUT.toNanos();
    }

    /** Recruits a node whether or not it is busy, and calls back once the job knows it or has failed to. */
    void recruit(Peer peer, Runnable then) {
        if (!isOnLargeGrid() || (has(peer) && !publishTimer.isSet())) {
            then.run();
            return;
        }
        membership.describe(peer, info -> {
            info.ifPresent(this::add);
            afterPublish.add(then);
            changed();
        });
    }

    /** The link to a node has broken. It may be dead, or come back with other slots. */
    void linkLost(Peer peer) {
        if (has(peer)) {
            members.remove(peer.id());
            publish();
            membership.describeAfresh(peer, info -> info.ifPresent(this::add));
        }
    }

    /** Asks a node for its description, which says nothing of the job. On a large grid, one that gives none is dropped. */
    void ping(Peer peer, Runnable answered) {
        membership.describeAfresh(peer, info -> {
            if (info.isPresent()) {
                answered.run();
            } else if (isOnLargeGrid()) {
                remove(peer);
            }
        });
    }

    /** The job no longer needs a node. On a small grid it stays on standby, which costs nothing. */
    void release(Peer peer) {
        if (isOnLargeGrid() && onlyNode.isEmpty()) {
            remove(peer);
            search.released();
        }
    }

    void close() {
        closed = true;
        unwatch.run();
        search.close();
        publishTimer.close();
    }

    boolean has(Peer peer) {
        NodeInfo known = members.get(peer.id());
        return known != null && known.peer().equals(peer);
    }

    void add(NodeInfo node) {
        if (!node.equals(members.put(node.id(), node))) {
            changed();
        }
    }

    void remove(Peer peer) {
        if (has(peer)) {
            members.remove(peer.id());
            changed();
        }
    }

    private boolean isOnLargeGrid() {
        return neighbours != null && !neighbours.complete();
    }

    private void neighboursListed(NodeList list) {
        boolean first = neighbours == null;
        neighbours = list;
        if (list.complete()) {
            if (!list.nodes().equals(List.copyOf(members.values()))) {
                members.clear();
                list.nodes().forEach(node -> members.put(node.id(), node));
                publish();
            }
        } else if (onlyNode.isPresent()) {
            // With these the job can say what the grid lacks, if the one node is not there.
            list.nodes().forEach(this::add);
            find(onlyNode.get());
        } else if (first) {
            publish();
        }
    }

    private void find(Id id) {
        membership.find(id, info -> info.ifPresent(this::add));
    }

    private void changed() {
        publishTimer.within(PUBLISH_DELAY_PER_NODE.multipliedBy(members.size()));
    }

    private void publish() {
        if (closed) {
            return;
        }
        publishTimer.cancel();
        search.published();
        onChange.accept(List.copyOf(members.values()));
        List<Runnable> waiting = List.copyOf(afterPublish);
        afterPublish.clear();
        waiting.forEach(Runnable::run);
    }
}
