package org.ciranda.task.roster;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.p2p.Overlay;
import org.ciranda.p2p.Survey;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.roster.RosterMessages.Describe;
import org.ciranda.task.roster.RosterMessages.ListNodes;
import org.ciranda.task.roster.RosterMessages.Nodes;
import org.jspecify.annotations.Nullable;

/**
 * The ring as this node last surveyed it, with what each node offers. A keeper places all of a job's tasks by it, so
 * the lookups are paid for once for each stretch of the ring, not for each task. An idle node surveys nothing.
 */
public final class Roster implements Directory {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** A node that takes longer than this to describe itself is left out until it has. */
    private static final Duration STRAGGLERS = Duration.ofSeconds(2);

    /** The same for one that was too slow last time, so that a frozen node does not delay every job. */
    private static final Duration SECOND_CHANCE = Duration.ofMillis(200);

    private final Messenger messenger;
    private final Overlay overlay;
    private final Map<Peer, NodeInfo> described = new HashMap<>();
    private final Set<Peer> asking = new HashSet<>();
    private final Set<Peer> awaited = new HashSet<>();
    private final Set<Peer> silent = new HashSet<>();
    private final List<Consumer<List<NodeInfo>>> waiting = new ArrayList<>();
    private final List<Consumer<List<NodeInfo>>> watchers = new ArrayList<>();
    private final List<Consumer<List<NodeInfo>>> observers = new ArrayList<>();
    private final Alarm again;
    private final Alarm deadline;
    private List<Peer> ring = List.of();
    private List<NodeInfo> nodes = List.of();
    private long surveyed;
    private boolean stale = true;
    private boolean surveying;

    public Roster(Messenger messenger, Overlay overlay, NodeInfo self) {
        this.messenger = messenger;
        this.overlay = overlay;
        this.again = new Alarm(messenger.loop(), this::survey);
        this.deadline = new Alarm(messenger.loop(), this::publish);
        described.put(self.peer(), self);
        messenger.serve(Describe.class, (from, request, reply) -> reply.send(self));
        messenger.serve(
                ListNodes.class, (from, request, reply) -> nodes(all -> reply.send(new Nodes(all)), reply::refuse));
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
        nodes(
                all -> {
                    if (watchers.contains(watcher)) {
                        watcher.accept(all);
                    }
                },
                reason -> {});
        return () -> watchers.remove(watcher);
    }

    /** Hears of each change that this node notices by itself, at no cost while the ring is stable. */
    public void observe(Consumer<List<NodeInfo>> observer) {
        observers.add(observer);
    }

    /** Where a node was last seen: it keeps its id when it comes back at another address. */
    public Peer locate(Peer peer) {
        int found = Collections.binarySearch(Lists.transform(ring, Peer::id), peer.id());
        return found >= 0 ? ring.get(found) : peer;
    }

    public void close() {
        again.close();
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
            Survey.of(overlay, messenger.self(), this::describeAll);
        }
    }

    private void describeAll(List<Peer> found) {
        ring = found;
        Set<Peer> present = new HashSet<>(found);
        described.keySet().retainAll(present);
        silent.retainAll(present);
        for (Peer peer : found) {
            if (!described.containsKey(peer) && asking.add(peer)) {
                awaited.add(peer);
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

    private void publish() {
        deadline.cancel();
        silent.addAll(awaited);
        awaited.clear();
        surveying = false;
        surveyed = messenger.loop().nanos();
        List<NodeInfo> fresh =
                ring.stream().map(described::get).filter(Objects::nonNull).toList();
        if (!fresh.equals(nodes)) {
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
