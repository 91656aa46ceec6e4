package org.ciranda.task.roster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.p2p.Overlay;
import org.ciranda.p2p.Survey;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.Week;
import org.ciranda.task.roster.RosterMessages.Describe;
import org.ciranda.task.roster.RosterMessages.ListNodes;
import org.ciranda.task.roster.RosterMessages.Nodes;
import org.ciranda.task.site.Book;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ring as this node last surveyed it, with what each node offers. A keeper places all of a job's tasks by it, so
 * the lookups are paid for once for each stretch of the ring, not for each task. An idle node surveys nothing.
 */
public final class Roster implements Directory {
    private static final Logger LOG = LoggerFactory.getLogger(Roster.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** A node that takes longer than this to describe itself is left out until it has. */
    private static final Duration STRAGGLERS = Duration.ofSeconds(2);

    /** The same for one that was too slow last time, so that a frozen node does not delay every job. */
    private static final Duration SECOND_CHANCE = Duration.ofMillis(200);

    /** How long a node's word for its busy hours is good. */
    private static final Duration HABITS = Duration.ofHours(1);

    private final Messenger messenger;
    private final Overlay overlay;
    private final Map<Peer, NodeInfo> described = new HashMap<>();
    private final Set<Peer> asking = new HashSet<>();
    private final Set<Peer> awaited = new HashSet<>();
    private final Set<Peer> silent = new HashSet<>();
    private final List<Consumer<List<NodeInfo>>> waiting = new ArrayList<>();
    private final List<Consumer<List<NodeInfo>>> watchers = new ArrayList<>();
    private final List<Consumer<List<NodeInfo>>> observers = new ArrayList<>();
    private final Book book;
    private final Alarm misled;
    private @Nullable Survey survey;
    private final Alarm again;
    private final Alarm deadline;
    private List<Peer> ring = List.of();
    private List<NodeInfo> nodes = List.of();
    private NodeInfo self;
    private long surveyed;
    private long refreshed;
    private boolean stale = true;
    private boolean surveying;

    public Roster(Messenger messenger, Overlay overlay, Book book, NodeInfo self) {
        this.book = book;
        this.self = self;
        this.misled = new Alarm(messenger.loop(), this::cutSurveyShort);
        this.messenger = messenger;
        this.overlay = overlay;
        this.again = new Alarm(messenger.loop(), this::survey);
        this.deadline = new Alarm(messenger.loop(), this::publish);
        described.put(self.peer(), self);
        messenger.serve(Describe.class, (from, request, reply) -> reply.send(this.self));
        messenger.serve(ListNodes.class, (from, request, reply) -> nodes(all -> reply.send(new Nodes(all))));
        book.sites().onChange(this::changed);
        messenger.onLoss(peer -> {
            // It may be dead, or come back with other slots.
            if (described.remove(peer) != null) {
                changed();
            }
        });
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

    /** Surveys the ring, unless that was done lately. */
    public void refresh() {
        nodes(all -> {});
    }

    /** A node always knows of itself at least. */
    private void nodes(Consumer<List<NodeInfo>> listed) {
        if (!stale
                && !surveying
                && messenger.loop().nanos() - surveyed < lifetime().toNanos()) {
            listed.accept(nodes);
        } else {
            waiting.add(listed);
            survey();
        }
    }

    /** Keeps the roster fresh, and gives it at the start and after each change, until the returned action is run. */
    public Runnable watch(Consumer<List<NodeInfo>> watcher) {
        watchers.add(watcher);
        again.within(lifetime());
        nodes(all -> {
            if (watchers.contains(watcher)) {
                watcher.accept(all);
            }
        });
        return () -> watchers.remove(watcher);
    }

    /** Hears of each change that this node notices by itself, at no cost while the ring is stable. */
    public void observe(Consumer<List<NodeInfo>> observer) {
        observers.add(observer);
    }

    /** This node is usually not to be had at these hours. */
    public void busyAt(Week hours) {
        NodeInfo fresh = self.busyAt(Optional.of(hours));
        if (!fresh.equals(self)) {
            self = fresh;
            described.put(self.peer(), self);
            changed();
        }
    }

    /** Where a node was last seen: it keeps its id when it comes back at another address. */
    public Peer locate(Peer peer) {
        int found = Collections.binarySearch(Lists.transform(ring, Peer::id), peer.id());
        return found >= 0 ? ring.get(found) : peer;
    }

    public void close() {
        again.close();
        misled.close();
        deadline.close();
    }

    private Duration lifetime() {
        return Duration.ofMillis(Math.max(1_000, 5L * ring.size()));
    }

    private void changed() {
        stale = true;
        if (!watchers.isEmpty() || !observers.isEmpty()) {
            again.within(lifetime().dividedBy(20));
        }
    }

    private void survey() {
        if (!surveying) {
            surveying = true;
            stale = false;
            misled.after(lifetime().multipliedBy(book.sites().hasGuests() ? 5 : 60));
            survey = Survey.of(overlay, messenger.self(), this::describeAll);
        }
    }

    private void cutSurveyShort() {
        describeAll(Stream.concat(
                        requireNonNull(survey).stop().stream(), nodes.stream().map(NodeInfo::peer))
                .toList());
    }

    /** Guests on the way may have hidden our own site's nodes, which know each other without the ring. */
    private void describeAll(List<Peer> surveyed) {
        misled.cancel();
        Map<Id, Peer> byId = new TreeMap<>();
        Iterables.concat(surveyed, book.grapevine().members()).forEach(peer -> byId.put(peer.id(), peer));
        List<Peer> found = byId.values().stream()
                .filter(peer -> peer.equals(messenger.self()) || !book.sites().isExpelled(peer.site()))
                .toList();
        ring = found;
        Set<Peer> present = new HashSet<>(found);
        described.keySet().retainAll(present);
        silent.retainAll(present);
        boolean aged = messenger.loop().nanos() - refreshed > HABITS.toNanos();
        refreshed = aged ? messenger.loop().nanos() : refreshed;
        for (Peer peer : found) {
            NodeInfo known = described.get(peer);
            if ((known == null || (aged && known.busy().isPresent())) && asking.add(peer)) {
                if (known == null) {
                    awaited.add(peer);
                }
                messenger.ask(
                        peer, new Describe(), PATIENCE, info -> answered(peer, info), failure -> answered(peer, null));
            }
        }
        if (awaited.isEmpty()) {
            publish();
        } else {
            deadline.after(silent.containsAll(awaited) ? SECOND_CHANCE : STRAGGLERS);
        }
    }

    private void answered(Peer peer, @Nullable NodeInfo info) {
        asking.remove(peer);
        boolean genuine = info != null && info.peer().equals(peer);
        if (genuine) {
            described.put(peer, info);
            silent.remove(peer);
        }
        if (awaited.remove(peer)) {
            if (awaited.isEmpty()) {
                publish();
            }
        } else if (genuine) {
            changed();
        }
    }

    /** What a node calls its site counts for nothing. */
    private NodeInfo named(NodeInfo node) {
        String name = book.sites().name(node.peer().site());
        return name.equals(node.siteName())
                ? node
                : new NodeInfo(node.peer(), name, node.since(), node.machine(), node.busy());
    }

    private void publish() {
        deadline.cancel();
        silent.addAll(awaited);
        awaited.clear();
        surveying = false;
        surveyed = messenger.loop().nanos();
        List<NodeInfo> fresh = ring.stream()
                .map(described::get)
                .filter(Objects::nonNull)
                .map(this::named)
                .toList();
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
            again.after(lifetime());
        }
    }
}
