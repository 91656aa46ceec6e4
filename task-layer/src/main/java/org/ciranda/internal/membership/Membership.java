package org.ciranda.internal.membership;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.membership.MembershipMessages.ListNodes;
import org.ciranda.internal.membership.MembershipMessages.Nodes;
import org.ciranda.internal.overlay.RingWalk;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.internal.protocol.WeeklyHours;
import org.ciranda.internal.trust.SiteLedger;
import org.ciranda.p2p.Overlay;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The membership list: the nodes that the last walk of the ring found, with what each offers. A keeper places all of a
 * job's tasks from this list, which saves a lookup for each task. An idle node does not walk the ring.
 */
public final class Membership implements NodeDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    private final Messenger messenger;
    private final Overlay overlay;
    private final SiteLedger ledger;
    private final NodeInfoCache nodeInfos;
    private final ResettableTimer refreshTimer;
    private final ResettableTimer walkDeadline;
    private final List<Consumer<List<NodeInfo>>> waiting = new ArrayList<>();
    private final List<Consumer<List<NodeInfo>>> watchers = new ArrayList<>();
    private final List<Consumer<List<NodeInfo>>> observers = new ArrayList<>();
    private @Nullable RingWalk walk;
    private List<Peer> ring = List.of();
    private List<NodeInfo> nodes = List.of();
    private long refreshedAt;
    private boolean stale = true;
    private boolean refreshing;

    public Membership(Messenger messenger, Overlay overlay, SiteLedger ledger, NodeInfo self) {
        this.messenger = messenger;
        this.overlay = overlay;
        this.ledger = ledger;
        this.nodeInfos = new NodeInfoCache(messenger, self, this::publish, this::changed);
        this.refreshTimer = new ResettableTimer(messenger.loop(), this::walkRing);
        this.walkDeadline = new ResettableTimer(messenger.loop(), this::abortWalk);
        messenger.serve(ListNodes.class, (from, request, reply) -> nodes(all -> reply.send(new Nodes(all))));
        ledger.sites().onChange(this::changed);
        overlay.listen(new Overlay.Listener() {
            @Override
            public void neighboursChanged() {
                changed();
            }
        });
    }

    @Override
    public void nodes(Consumer<List<NodeInfo>> listed, Consumer<String> failed) {
        nodes(listed);
    }

    /** Walks the ring, unless the list is recent. */
    public void refresh() {
        nodes(all -> {});
    }

    /** A node always knows of itself at least. */
    public void nodes(Consumer<List<NodeInfo>> listed) {
        if (!stale && !refreshing && messenger.loop().nanos() - refreshedAt < maxAge().toNanos()) {
            listed.accept(nodes);
        } else {
            waiting.add(listed);
            walkRing();
        }
    }

    /**
     * Keeps the list fresh, and passes it to the watcher now and after each change, until the returned action is run.
     */
    public Runnable watch(Consumer<List<NodeInfo>> watcher) {
        watchers.add(watcher);
        refreshTimer.within(maxAge());
        nodes(all -> {
            if (watchers.contains(watcher)) {
                watcher.accept(all);
            }
        });
        return () -> watchers.remove(watcher);
    }

    /**
     * Adds an observer of the changes that this node notices anyway. Unlike a watcher, it costs nothing on a stable
     * ring.
     */
    public void observe(Consumer<List<NodeInfo>> observer) {
        observers.add(observer);
        observer.accept(nodes);
    }

    /** Publishes the hours in which this node is usually busy. */
    public void busyAt(WeeklyHours hours) {
        nodeInfos.busyAt(hours);
    }

    /** Where a node was last seen: it keeps its id when it comes back at another address. */
    public Peer locate(Peer peer) {
        int found = Collections.binarySearch(Lists.transform(ring, Peer::id), peer.id());
        return found >= 0 ? ring.get(found) : peer;
    }

    public void close() {
        refreshTimer.close();
        walkDeadline.close();
        nodeInfos.close();
    }

    private Duration maxAge() {
        return Duration.ofMillis(Math.max(1_000, 5L * ring.size()));
    }

    private void changed() {
        stale = true;
        if (!watchers.isEmpty() || !observers.isEmpty()) {
            refreshTimer.within(maxAge().dividedBy(20));
        }
    }

    private void walkRing() {
        if (!refreshing) {
            refreshing = true;
            stale = false;
            walkDeadline.after(maxAge().multipliedBy(ledger.sites().hasGuests() ? 5 : 60));
            walk = RingWalk.start(overlay, messenger.self(), this::describeAll);
        }
    }

    private void abortWalk() {
        describeAll(Stream.concat(
                        requireNonNull(walk).stop().stream(), nodes.stream().map(NodeInfo::peer))
                .toList());
    }

    /** Guests may have hidden our own site's nodes from the walk, so those known from the ledger's gossip are added. */
    private void describeAll(List<Peer> found) {
        walkDeadline.cancel();
        Map<Id, Peer> byId = new TreeMap<>();
        Iterables.concat(found, ledger.ledgerGossip().members()).forEach(peer -> byId.put(peer.id(), peer));
        ring = byId.values().stream()
                .filter(peer -> peer.equals(messenger.self()) || !ledger.sites().isExpelled(peer.site()))
                .toList();
        nodeInfos.gather(ring);
    }

    /** A site's name comes from the signed site list, never from what its node claims. */
    private NodeInfo withRegisteredSiteName(NodeInfo node) {
        String name = ledger.sites().name(node.peer().site());
        return name.equals(node.siteName())
                ? node
                : new NodeInfo(node.peer(), name, node.since(), node.machine(), node.busy());
    }

    private void publish() {
        refreshing = false;
        refreshedAt = messenger.loop().nanos();
        List<NodeInfo> fresh =
                nodeInfos.of(ring).map(this::withRegisteredSiteName).toList();
        if (!fresh.equals(nodes)) {
            LOG.debug("The live nodes are {}", Lists.transform(fresh, NodeInfo::peer));
            nodes = fresh;
            List.copyOf(watchers).forEach(watcher -> watcher.accept(fresh));
            observers.forEach(observer -> observer.accept(fresh));
        }
        List<Consumer<List<NodeInfo>>> served = List.copyOf(waiting);
        waiting.clear();
        served.forEach(listed -> listed.accept(fresh));
        if (stale) {
            changed();
        } else if (!watchers.isEmpty()) {
            refreshTimer.after(maxAge());
        }
    }
}
