package org.ciranda.internal.membership;

import java.util.List;
import org.ciranda.comm.Message;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;
import org.ciranda.internal.protocol.NodeInfo;

/** The requests about nodes. */
interface MembershipMessages {
    @Tag(80)
    record GetNodeInfo() implements Request<NodeInfo>, Message.Urgent {}

    @Tag(81)
    record ListNodes() implements Request<Nodes> {}

    record Nodes(List<NodeInfo> nodes) {}
}
