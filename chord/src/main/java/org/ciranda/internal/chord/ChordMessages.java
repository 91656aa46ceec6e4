package org.ciranda.internal.chord;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Id;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;

/** The messages between Chord nodes. */
interface ChordMessages {
    @Tag(210)
    record GetNeighbours() implements Request<Neighbours>, Message.Urgent {}

    record Neighbours(Peer self, Optional<Peer> predecessor, List<Peer> successors) {}

    /** One step of a lookup. */
    @Tag(211)
    record FindSuccessor(Id key) implements Request<NextHops>, Message.Urgent {}

    /**
     * @param owners the successors at or after the key, in order; empty if the successor list ends before the key
     * @param closestPreceding the known nodes that most closely precede the key
     */
    record NextHops(List<Peer> owners, List<Peer> closestPreceding) {}

    /** The paper's {@code notify}: the sender may be the receiver's predecessor. */
    @Tag(212)
    record Notify() implements Message.Urgent {}

    /** The receiver's successors have changed, so it should stabilize without waiting for its timer. */
    @Tag(213)
    record StabilizeNow() implements Message.Urgent {}

    /** The sender is leaving. It tells its predecessor and its successor. */
    @Tag(214)
    record Leave(Optional<Peer> predecessor) implements Message.Urgent {}
}
