package org.ciranda.internal.chord;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Id;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;

/** What Chord nodes say to each other. */
interface ChordMessages {
    record AskNeighbours() implements Request<Neighbours>, Message.Urgent {}

    record Neighbours(Peer self, Optional<Peer> predecessor, List<Peer> successors) {}

    /** One step of a lookup. */
    record AskDirections(Id key) implements Request<Directions>, Message.Urgent {}

    /**
     * @param owners the successors at or after the key, in order; empty if the list does not reach that far
     * @param closer the known nodes that most closely precede the key
     */
    record Directions(List<Peer> owners, List<Peer> closer) {}

    /** "I may be your predecessor." */
    record Notify() implements Message.Urgent {}

    /** "What follows you has changed: stabilize now." */
    record Nudge() implements Message.Urgent {}

    /** "I am leaving", to both neighbours. */
    record Farewell(Optional<Peer> predecessor) implements Message.Urgent {}
}
