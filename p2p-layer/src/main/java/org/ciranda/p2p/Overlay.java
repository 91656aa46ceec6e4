package org.ciranda.p2p;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;

/**
 * Arranges the nodes on a ring of keys. A key's <i>owner</i> is the first node at or after it.
 *
 * <p>Answers are right once the ring has settled, and best efforts while it changes. Used on the loop alone; a callback
 * may run before the call returns.
 */
public interface Overlay {
    /** Starts a ring of one. */
    void create();

    /** A node of the grid may be at this address, in another ring. Should it ever answer, the two merge. */
    void meet(String address);

    /** Joins the ring of whichever node answers at one of the addresses. May be tried again if it fails. */
    void join(List<String> addresses, Runnable joined, Consumer<JoinFailure> failed);

    /** Starts as a member of a ring that has already settled, whose nodes are given in the order of their ids. */
    void assume(List<Peer> ring);

    /** Hands this node's keys over, tells its neighbours, and stops. */
    void leave(Runnable left);

    /** Finds a key's owner. */
    void lookup(Id key, Consumer<Arc> found);

    /** Stores a value with its key's owner. It follows the key when nodes join or leave, but dies with a crash. */
    void insert(Id key, Bytes value, Consumer<Boolean> stored);

    /** The other nodes that are one hop away. */
    List<Peer> neighbours();

    /** Draws one of the other nodes, each as likely as any other. Empty if it found none. */
    void randomNode(Consumer<Optional<Peer>> drawn);

    void listen(Listener listener);

    /**
     * A stretch of the ring.
     *
     * @param nodes a key's owner, which has just answered, and some of the nodes that follow it, in order
     * @param hops how many nodes answered on the way
     */
    record Arc(List<Peer> nodes, int hops) {
        public Peer owner() {
            return nodes.get(0);
        }
    }

    /** @param refused whether the grid said no, so that neither trying again nor starting alone is any use */
    record JoinFailure(boolean refused, String reason) {}

    /** Hears what happens at this node. */
    interface Listener {
        /** A node has joined or left nearby. */
        default void neighboursChanged() {}

        /** This node now holds a value, newly inserted or handed over. */
        default void inserted(Id key, Bytes value) {}
    }

    /** Found by name through {@code ServiceLoader}. */
    interface Provider {
        String name();

        Overlay open(Messenger messenger, RandomGenerator random);
    }
}
