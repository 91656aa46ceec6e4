package org.ciranda.p2p.testing;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.comm.testing.VirtualNetwork;
import org.ciranda.comm.testing.VirtualPeer;
import org.ciranda.p2p.Overlay;
import org.jspecify.annotations.Nullable;

/** Nodes that run an overlay and nothing else, on a virtual network. It knows the true ring, to check theirs against. */
public final class VirtualRing {
    private static final int BOOTSTRAP_ADDRESSES = 8;

    private final Overlay.Provider provider;
    private final VirtualNetwork network;
    private final RandomGenerator random;
    private final Map<String, Node> byName = new LinkedHashMap<>();

    /** Starts the nodes {@code n0}, {@code n1} and so on as a stable ring. */
    public VirtualRing(Overlay.Provider provider, long seed, int size) {
        this.provider = provider;
        this.network = new VirtualNetwork(seed);
        this.random = network.newRandom();
        List<Node> nodes = IntStream.range(0, size)
                .mapToObj(i -> new Node(network.peer("n" + i)))
                .toList();
        List<Peer> sorted = nodes.stream()
                .map(Node::self)
                .sorted(Comparator.comparing(Peer::id))
                .toList();
        for (Node node : nodes) {
            node.overlay.assume(sorted);
            node.member = true;
        }
        run(ofMillis(10));
    }

    public VirtualNetwork network() {
        return network;
    }

    public RandomGenerator random() {
        return random;
    }

    public void run(Duration duration) {
        network.run(duration);
    }

    public Node node(String name) {
        return byName.get(name);
    }

    /** The live nodes that have joined, in the order of their ids. */
    public List<Node> members() {
        return byName.values().stream()
                .filter(Node::isMember)
                .sorted(Comparator.comparing(Node::id))
                .toList();
    }

    public Node anyMember() {
        List<Node> members = members();
        return members.get(random.nextInt(members.size()));
    }

    /** Starts a node, which tries to join through the oldest members until it succeeds or is refused. */
    public Node join(String name) {
        return join(network.peer(name));
    }

    public Node join(Peer self) {
        Node node = new Node(self);
        node.join(oldestAddresses());
        return node;
    }

    public void joinThrough(String name, Node member) {
        new Node(network.peer(name)).join(List.of(member.name()));
    }

    public Node owner(Id key) {
        return owner(members(), key);
    }

    /** Checks that every member knows its true successor and predecessor, and no node that is gone. */
    public void assertConverged() {
        List<Node> members = members();
        List<Peer> peers = members.stream().map(Node::self).toList();
        for (int i = 0; i < peers.size(); i++) {
            var neighbours = assertThat(members.get(i).overlay.neighbours()).as("neighbours of %s", peers.get(i));
            if (peers.size() == 1) {
                neighbours.isEmpty();
            } else {
                neighbours
                        .startsWith(peers.get((i + 1) % peers.size()))
                        .contains(peers.get(Math.floorMod(i - 1, peers.size())))
                        .isSubsetOf(peers);
            }
        }
    }

    /** Looks up random keys from random members, checks that each finds the true owner, and returns the mean hops. */
    public double checkLookups(int count) {
        List<Node> members = members();
        long hops = 0;
        for (int i = 0; i < count; i++) {
            Id key = Id.random(random);
            Overlay.Arc arc = members.get(random.nextInt(members.size())).lookup(key);
            assertThat(arc.owner()).isEqualTo(owner(members, key).self());
            hops += arc.hops();
        }
        return (double) hops / count;
    }

    private List<String> oldestAddresses() {
        return byName.values().stream()
                .filter(Node::isMember)
                .limit(BOOTSTRAP_ADDRESSES)
                .map(Node::name)
                .toList();
    }

    private static Node owner(List<Node> members, Id key) {
        return members.stream()
                .filter(node -> node.id().compareTo(key) >= 0)
                .findFirst()
                .orElse(members.get(0));
    }

    /** One node, from its start until it leaves or dies. */
    public final class Node {
        private final VirtualPeer process;
        private final Overlay overlay;
        private Overlay.@Nullable JoinFailure refusal;
        private boolean member;

        private Node(Peer self) {
            process = network.start(self);
            overlay = provider.open(process.messenger(), process.random());
            byName.put(self.address(), this);
        }

        public VirtualPeer process() {
            return process;
        }

        public Overlay overlay() {
            return overlay;
        }

        public Peer self() {
            return process.self();
        }

        public Id id() {
            return self().id();
        }

        public String name() {
            return self().address();
        }

        public boolean isMember() {
            return member && process.isAlive();
        }

        public Optional<Overlay.JoinFailure> refusal() {
            return Optional.ofNullable(refusal);
        }

        public Overlay.Arc lookup(Id key) {
            return network.await(found -> overlay.lookup(key, found));
        }

        public void leave() {
            member = false;
            overlay.leave(process::crash);
        }

        private void join(List<String> addresses) {
            overlay.join(addresses, () -> member = true, failure -> {
                if (failure.refused()) {
                    refusal = failure;
                } else {
                    process.loop().schedule(ofSeconds(1), () -> join(oldestAddresses()));
                }
            });
        }
    }
}
