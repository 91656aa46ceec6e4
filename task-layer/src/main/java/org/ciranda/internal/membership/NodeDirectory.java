package org.ciranda.internal.membership;

import java.util.List;
import java.util.function.Consumer;
import org.ciranda.internal.protocol.NodeInfo;

/** Knows the grid's nodes: a node through its overlay, a client through some node. */
public interface NodeDirectory {
    /** Gives a recent list, in the order of the ids; or else says why there is none. */
    void nodes(Consumer<List<NodeInfo>> listed, Consumer<String> failed);
}
