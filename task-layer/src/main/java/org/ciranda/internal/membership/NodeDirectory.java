package org.ciranda.internal.membership;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.NodeInfo;

/** Finds the grid's nodes. A node uses its overlay, and a client asks a node. */
public interface NodeDirectory {
    /** Lists every node, in the order of the ids. That walks the whole ring, so it is for users who ask for the list. */
    void nodes(Consumer<List<NodeInfo>> listed, Consumer<String> failed);

    /** Finds the first nodes of this peer's site, clockwise from a key. The answer may have other nodes too. */
    void nodesFrom(Id key, Consumer<NodeList> found, Consumer<String> failed);

    /** Makes sure that this peer's listeners have been told of these nodes, which a job's log names. */
    void report(Collection<Id> nodes);
}
