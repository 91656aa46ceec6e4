package org.ciranda.internal.trust;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.Storage;
import org.ciranda.internal.trust.SiteMessages.GossipReply;
import org.ciranda.internal.trust.SiteMessages.GossipRequest;
import org.ciranda.internal.trust.SiteMessages.ShardVersion;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Spreads a site's {@link LedgerShards} among its own nodes, never through guests. As a by-product, each node knows its
 * site's members without asking the ring. A grid with only one site does not gossip.
 */
public final class LedgerGossip {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerGossip.class);
    private static final Duration MIN_INTERVAL = Duration.ofSeconds(1);
    private static final Duration MAX_INTERVAL = Duration.ofSeconds(30);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** Every so many rounds, the ring is searched for members that no gossip has named. */
    private static final int ROUNDS_PER_SEARCH = 20;

    /** Nodes that start together miss each other while their ring stabilizes, so the first rounds all search. */
    private static final int EARLY_SEARCHES = 3;

    /** Finds some of the site's nodes, now or later. Each node finds those after it on the ring, which connects them all. */
    @FunctionalInterface
    public interface NodeLister {
        void nodes(Consumer<List<NodeInfo>> listed);
    }

    private final Messenger messenger;
    private final RandomGenerator random;
    private final SiteRegistry sites;
    private final LedgerShards shards;
    private final LedgerFile file;
    private final Storage storage;
    private final BlockingIo io;
    private final Runnable onChange;
    private final ResettableTimer timer;
    private final Map<Id, Peer> members = new TreeMap<>();
    private @Nullable NodeLister directory;
    private Duration interval = MIN_INTERVAL;
    private long rounds;

    LedgerGossip(
            Messenger messenger,
            RandomGenerator random,
            SiteRegistry sites,
            LedgerShards shards,
            Storage storage,
            BlockingIo io,
            Runnable onChange) {
        this.messenger = messenger;
        this.random = random;
        this.sites = sites;
        this.shards = shards;
        this.storage = storage;
        this.io = io;
        this.onChange = onChange;
        this.timer = new ResettableTimer(messenger.loop(), this::round);
        this.file = new LedgerFile(messenger.self(), shards, storage, io);
        messenger.serve(GossipRequest.class, this::answerGossip);
        sites.onChange(this::resetInterval);
    }

    /** Loads the site list and the ledger from the node's disk. */
    public void load(Runnable loaded, Consumer<IOException> failed) {
        io.run(
                () -> {
                    Optional<SiteList> list = SiteRegistry.readCopy(storage);
                    List<LedgerShards.Shard> saved = file.read();
                    messenger.loop().execute(() -> {
                        list.ifPresent(sites::offer);
                        saved.forEach(this::merge);
                        onChange.run();
                    });
                },
                loaded,
                failed);
    }

    /** The node is on the ring. */
    public void start(NodeLister nodes) {
        directory = nodes;
        if (sites.hasGuests()) {
            timer.after(Duration.ZERO);
        }
    }

    /** The site's other nodes that answer. */
    public Collection<Peer> members() {
        return members.values();
    }

    public void close() {
        timer.close();
        if (sites.hasGuests() && file.hasUnsavedChanges()) {
            file.save(() -> {}, LedgerGossip::warn);
        }
    }

    /** Our shard has changed. The next round stores and spreads it. */
    void ownShardChanged() {
        file.ownChanged();
        resetInterval();
    }

    /** Our shard has changed in a way that cannot wait. Stores it, and sends it to every member. */
    void announce(Runnable stored, Consumer<IOException> failed) {
        file.ownChanged();
        file.save(
                () -> {
                    List.copyOf(members.values()).forEach(this::gossipWith);
                    search();
                    stored.run();
                },
                failed);
    }

    private void resetInterval() {
        interval = MIN_INTERVAL;
        if (directory != null) {
            timer.within(interval);
        }
    }

    private void round() {
        interval = Comparators.min(interval.multipliedBy(2), MAX_INTERVAL);
        timer.after(interval);
        if (file.hasUnsavedChanges()) {
            file.save(this::gossip, LedgerGossip::warn);
        } else {
            gossip();
        }
    }

    private void gossip() {
        if (rounds % ROUNDS_PER_SEARCH == 0 || rounds <= EARLY_SEARCHES) {
            search();
        }
        rounds++;
        if (!members.isEmpty()) {
            gossipWith(requireNonNull(Iterables.get(members.values(), random.nextInt(members.size()))));
        }
    }

    private void search() {
        if (directory != null) {
            directory.nodes(this::gossipWithNewMembers);
        }
    }

    private void gossipWithNewMembers(List<NodeInfo> nodes) {
        nodes.stream()
                .map(NodeInfo::peer)
                .filter(node -> isOtherMember(node) && !node.equals(members.get(node.id())))
                .forEach(this::gossipWith);
    }

    private void gossipWith(Peer member) {
        List<ShardVersion> knownVersions = shards.others().stream()
                .map(shard -> new ShardVersion(shard.author().id(), shard.version()))
                .toList();
        messenger.ask(
                member,
                new GossipRequest(file.ownShard(), knownVersions, sites.list().version()),
                TIMEOUT,
                reply -> {
                    members.put(member.id(), member);
                    reply.list().ifPresent(sites::offer);
                    reply.shards().forEach(this::merge);
                },
                failure -> members.remove(member.id(), member));
    }

    private void answerGossip(Peer from, GossipRequest request, Reply<GossipReply> reply) {
        if (!isOtherMember(from)) {
            reply.refuse("it belongs to another site");
            return;
        }
        members.put(from.id(), from);
        merge(request.shard());
        Map<Id, Long> knownVersions =
                new HashMap<>(Map.of(from.id(), request.shard().version()));
        request.knownVersions().forEach(each -> knownVersions.put(each.author(), each.version()));
        List<LedgerShards.Shard> newer = file.allShards().stream()
                .filter(shard -> shard.version()
                        > knownVersions.getOrDefault(shard.author().id(), 0L))
                .toList();
        reply.send(new GossipReply(
                newer, Optional.of(sites.list()).filter(list -> list.version() > request.listVersion())));
    }

    private void merge(LedgerShards.Shard shard) {
        if (shards.merge(shard)) {
            if (isOtherMember(shard.author())) {
                members.put(shard.author().id(), shard.author());
            }
            file.othersChanged();
            resetInterval();
            onChange.run();
        }
    }

    private boolean isOtherMember(Peer peer) {
        return messenger.isOfOwnSite(peer)
                && !peer.isClient()
                && !peer.id().equals(messenger.self().id());
    }

    private static void warn(IOException e) {
        LOG.warn("Could not store what is known of other sites: {}", e.getMessage());
    }
}
