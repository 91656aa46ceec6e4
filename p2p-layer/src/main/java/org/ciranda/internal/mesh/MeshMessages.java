package org.ciranda.internal.mesh;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Done;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;

/** What the nodes of a mesh say to each other. */
interface MeshMessages {
    /** "I am on the ring. Are you?" */
    record Ping() implements Request<Done>, Message.Urgent {}

    /** @param digest of the ring as the asker knows it; empty from a newcomer */
    record GetView(Optional<Long> digest) implements Request<View>, Message.Urgent {}

    /** @param ring every node that it knows, itself included; empty if the asker knows just the same */
    record View(Peer self, List<Peer> ring) {}

    /** "I cannot reach this node: see for yourself." */
    record Suspect(Peer node) implements Message.Urgent {}

    /** "I am leaving", to everyone. */
    record Leave() implements Message.Urgent {}
}
