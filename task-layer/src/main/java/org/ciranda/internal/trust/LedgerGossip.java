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
import org.ciranda.internal.trust.SiteMessages.Gossip;
import org.ciranda.internal.trust.SiteMessages.Newer;
import org.ciranda.internal.trust.SiteMessages.Version;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Spreads a site's {@link LedgerShards} among its own nodes, never through guests. As a by-product each node knows its
 * site's members without asking the ring. A grid of one site has nothing to say, and says nothing.
 */
public final class LedgerGossip {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerGossip.class);
    private static final Duration QUICKEST = Duration.ofSeconds(1);
    private static final Duration SLOWEST = Duration.ofSeconds(30);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    /** Every so many rounds, the roster is searched for members that no gossip has named. */
    private static final int ROUNDS_PER_SEARCH = 20;

    /** Nodes that start together miss each other while their ring settles. */
    private static final int EARLY_SEARCHES = 3;

    /** Lists the grid's nodes, now or later. */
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
    private final Runnable heardNews;
    private final ResettableTimer round;
    private final Map<Id, Peer> members = new TreeMap<>();
    private @Nullable NodeLister directory;
    private Duration pause = QUICKEST;
    private long rounds;

    LedgerGossip(
            Messenger messenger,
            RandomGenerator random,
            SiteRegistry sites,
            LedgerShards shards,
            Storage storage,
            BlockingIo io,
            Runnable heardNews) {
        this.messenger = messenger;
        this.random = random;
        this.sites = sites;
        this.shards = shards;
        this.storage = storage;
        this.io = io;
        this.heardNews = heardNews;
        this.round = new ResettableTimer(messenger.loop(), this::round);
        this.file = new LedgerFile(messenger.self(), shards, storage, io);
        messenger.serve(Gossip.class, this::gossiped);
        sites.onChange(this::hurry);
    }

    /** Takes up what the node had stored. */
    public void load(Runnable loaded, Consumer<IOException> failed) {
        io.run(
                () -> {
                    Optional<SiteList> list = SiteRegistry.read(storage);
                    List<LedgerShards.Shard> saved = file.read();
                    messenger.loop().execute(() -> {
                        list.ifPresent(sites::offer);
                        saved.forEach(this::merge);
                        heardNews.run();
                    });
                },
                loaded,
                failed);
    }

    /** The node is on the ring. */
    public void start(NodeLister nodes) {
        directory = nodes;
        if (sites.hasGuests()) {
            round.after(Duration.ZERO);
        }
    }

    /** The site's other nodes, as far as they answer. */
    public Collection<Peer> members() {
        return members.values();
    }

    public void close() {
        round.close();
        if (sites.hasGuests() && file.isBehind()) {
            file.save(() -> {}, LedgerGossip::warn);
        }
    }

    /** Our page has changed in a way that can wait a moment. */
    void written() {
        file.ownChanged();
        hurry();
    }

    /** Our page has changed in a way that every member should hear of now. */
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

    private void hurry() {
        pause = QUICKEST;
        if (directory != null) {
            round.within(pause);
        }
    }

    private void round() {
        pause = Comparators.min(pause.multipliedBy(2), SLOWEST);
        round.after(pause);
        if (file.isBehind()) {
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
            directory.nodes(this::greetStrangers);
        }
    }

    private void greetStrangers(List<NodeInfo> nodes) {
        nodes.stream()
                .map(NodeInfo::peer)
                .filter(node -> isFellow(node) && !node.equals(members.get(node.id())))
                .forEach(this::gossipWith);
    }

    private void gossipWith(Peer member) {
        List<Version> has = shards.others().stream()
                .map(shard -> new Version(shard.author().id(), shard.version()))
                .toList();
        messenger.ask(
                member,
                new Gossip(file.ownPage(), has, sites.list().version()),
                TIMEOUT,
                newer -> {
                    members.put(member.id(), member);
                    newer.list().ifPresent(sites::offer);
                    newer.pages().forEach(this::merge);
                },
                failure -> members.remove(member.id(), member));
    }

    private void gossiped(Peer from, Gossip gossip, Reply<Newer> reply) {
        if (!isFellow(from)) {
            reply.refuse("it belongs to another site");
            return;
        }
        members.put(from.id(), from);
        merge(gossip.shard());
        Map<Id, Long> has = new HashMap<>(Map.of(from.id(), gossip.shard().version()));
        gossip.has().forEach(each -> has.put(each.author(), each.version()));
        List<LedgerShards.Shard> newer = file.allPages().stream()
                .filter(shard ->
                        shard.version() > has.getOrDefault(shard.author().id(), 0L))
                .toList();
        reply.send(new Newer(newer, Optional.of(sites.list()).filter(list -> list.version() > gossip.listVersion())));
    }

    private void merge(LedgerShards.Shard shard) {
        if (shards.merge(shard)) {
            if (isFellow(shard.author())) {
                members.put(shard.author().id(), shard.author());
            }
            file.othersChanged();
            hurry();
            heardNews.run();
        }
    }

    private boolean isFellow(Peer peer) {
        return messenger.isOfOwnSite(peer)
                && !peer.isClient()
                && !peer.id().equals(messenger.self().id());
    }

    private static void warn(IOException e) {
        LOG.warn("Could not store what is known of other sites: {}", e.getMessage());
    }
}
