package org.ciranda.internal.membership;

import java.util.List;
import java.util.function.Consumer;
import org.ciranda.internal.protocol.NodeInfo;

/** Lists the grid's nodes. A node uses its overlay, and a client asks a node. */
public interface NodeDirectory {
    /** Calls back with a recent list in the order of the ids, or with the reason why there is none. */
    void nodes(Consumer<List<NodeInfo>> listed, Consumer<String> failed);
}
