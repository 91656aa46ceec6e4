package org.ciranda.internal.membership;

import java.util.Comparator;
import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.p2p.Keys;

/**
 * Some of the grid's nodes.
 *
 * @param complete whether these are all of them. A small grid is always listed whole, since each node's routing table has it
 */
public record NodeList(List<NodeInfo> nodes, boolean complete) {
    /** A site's nodes among them, clockwise from a key. */
    public List<Peer> ofSite(Id site, Id key) {
        return nodes.stream()
                .map(NodeInfo::peer)
                .filter(peer -> peer.site().equals(site))
                .sorted(Comparator.comparing(Peer::id, Keys.clockwiseFrom(key)))
                .toList();
    }
}
