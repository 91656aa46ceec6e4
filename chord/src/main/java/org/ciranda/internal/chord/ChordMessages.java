package org.ciranda.internal.chord;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Id;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;

/** What Chord nodes say to each other. */
interface ChordMessages {
    record GetNeighbours() implements Request<Neighbours>, Message.Urgent {}

    record Neighbours(Peer self, Optional<Peer> predecessor, List<Peer> successors) {}

    /** One step of a lookup. */
    record FindSuccessor(Id key) implements Request<NextHops>, Message.Urgent {}

    /**
     * @param owners the successors at or after the key, in order; empty if the list does not reach that far
     * @param closestPreceding the known nodes that most closely precede the key
     */
    record NextHops(List<Peer> owners, List<Peer> closestPreceding) {}

    /** "I may be your predecessor." */
    record Notify() implements Message.Urgent {}

    /** "What follows you has changed: stabilize now." */
    record StabilizeNow() implements Message.Urgent {}

    /** "I am leaving", to both neighbours. */
    record Leave(Optional<Peer> predecessor) implements Message.Urgent {}
}
