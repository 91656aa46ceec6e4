package org.ciranda.internal.blob;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.blob.BlobMessages.JoinSwarm;
import org.ciranda.internal.blob.BlobMessages.Swarm;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.p2p.Overlay;

/**
 * The ring as a directory of blobs. The owner of a blob's key notes who fetches it, and sends each node to one that came before. So
 * a broadcast spreads from node to node. The answers are only hints: pieces are checked by hash, and the job's own sources remain.
 */
final class BlobDirectory {
    private static final Duration TIMEOUT = Duration.ofMillis(250);
    private static final int MAX_PEERS = 50_000;
    private static final int MAX_PEERS_PER_BLOB = 4_096;

    /** Each node in a chain delays the next by about one piece. A chain may delay its last by this share of the blob. */
    private static final int PIECES_PER_CHAIN_NODE = 8;

    private record SwarmId(Id key, Id site) {}

    private static final class Members {
        final List<Peer> peers = new ArrayList<>();
        long lastJoined;
    }

    private final Messenger messenger;
    private final Overlay overlay;
    private final Map<SwarmId, Members> swarms = new LinkedHashMap<>(16, 0.75f, true);
    private int peers;

    BlobDirectory(Messenger messenger, Overlay overlay) {
        this.messenger = messenger;
        this.overlay = overlay;
        messenger.serve(
                JoinSwarm.class,
                (from, request, reply) -> reply.send(new Swarm(from.isClient() ? List.of() : add(from, request))));
    }

    /** Calls back soon, whether or not the ring answers. */
    void join(Blob blob, Consumer<List<Peer>> hinted) {
        // The key's owner may be of any site, and must not learn the digest.
        Id key = Id.of(Manifest.hash(blob.digest().array()));
        AtomicBoolean awaited = new AtomicBoolean(true);
        Loop.Timer deadline = messenger.loop().schedule(TIMEOUT, () -> {
            if (awaited.getAndSet(false)) {
                hinted.accept(List.of());
            }
        });
        Consumer<List<Peer>> answered = sources -> {
            deadline.cancel();
            if (awaited.getAndSet(false)) {
                hinted.accept(sources.stream()
                        .filter(peer -> messenger.isOfOwnSite(peer) && !peer.isClient())
                        .limit(2)
                        .toList());
            }
        };
        overlay.lookup(
                key,
                arc -> messenger.ask(
                        arc.owner(),
                        new JoinSwarm(key, blob.size()),
                        TIMEOUT,
                        swarm -> answered.accept(swarm.sources()),
                        failure -> answered.accept(List.of())));
    }

    /**
     * The place of the node from which the one at this place fetches. The nodes form chains, in which each passes the blob on once, at
     * full speed. The heads of the chains form a binary tree, so that a small blob, whose chains are short, still spreads quickly.
     */
    static int parentOf(int place, long size) {
        int chain = Math.max(1, Manifest.piecesIn(size) / PIECES_PER_CHAIN_NODE);
        return place % chain != 0 ? place - 1 : (place / chain - 1) / 2 * chain;
    }

    private List<Peer> add(Peer node, JoinSwarm request) {
        long now = messenger.loop().nanos();
        Members members = swarms.computeIfAbsent(new SwarmId(request.key(), node.site()), id -> new Members());
        List<Peer> before = members.peers;
        peers -= before.size();
        if (now - members.lastJoined > BlobPins.REF_LINGER.toNanos()) {
            before.clear();
        } else if (before.size() >= MAX_PEERS_PER_BLOB) {
            before.subList(0, MAX_PEERS_PER_BLOB / 2).clear();
        }
        before.remove(node);
        int place = before.size();
        List<Peer> sources = place == 0
                ? List.of()
                : Stream.of(parentOf(place, request.size()), Math.max(0, place - 2))
                        .distinct()
                        .map(before::get)
                        .toList();
        before.add(node);
        members.lastJoined = now;
        peers += before.size();
        for (Iterator<Members> oldest = swarms.values().iterator(); peers > MAX_PEERS; oldest.remove()) {
            peers -= oldest.next().peers.size();
        }
        return sources;
    }
}
