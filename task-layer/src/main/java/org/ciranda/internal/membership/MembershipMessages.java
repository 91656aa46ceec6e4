package org.ciranda.internal.membership;

import java.util.List;
import org.ciranda.comm.Id;
import org.ciranda.comm.Message;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;
import org.ciranda.internal.protocol.NodeInfo;

/** The requests about nodes. */
interface MembershipMessages {
    @Tag(80)
    record GetNodeInfo() implements Request<NodeInfo>, Message.Urgent {}

    @Tag(81)
    record ListNodes() implements Request<NodeList> {}

    /** Asks for the first nodes of the sender's site, clockwise from a key. */
    @Tag(110)
    record FindNodes(Id key) implements Request<NodeList> {}

    /** Asks for the descriptions of the nodes with these ids. */
    @Tag(111)
    record DescribeNodes(List<Id> ids) implements Request<NodeList> {}
}
