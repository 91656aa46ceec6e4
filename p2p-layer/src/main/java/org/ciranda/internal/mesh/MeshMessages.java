package org.ciranda.internal.mesh;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Done;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;

/** The messages between the nodes of a mesh. */
interface MeshMessages {
    /** Asks whether the receiver is on the ring, and tells it that the sender is. */
    @Tag(230)
    record Ping() implements Request<Done>, Message.Urgent {}

    /** @param digest of the sender's members; empty if the sender is joining */
    @Tag(231)
    record GetView(Optional<Long> digest) implements Request<View>, Message.Urgent {}

    /** @param ring the replying node's members, including itself; empty if the digests are equal */
    record View(Peer self, List<Peer> ring) {}

    /** The sender cannot reach this node. The receiver checks it for itself. */
    @Tag(232)
    record Suspect(Peer node) implements Message.Urgent {}

    /** The sender is leaving. It tells every member. */
    @Tag(233)
    record Leave() implements Message.Urgent {}
}
