package org.ciranda.task.roster;

import java.util.List;
import org.ciranda.comm.Message;
import org.ciranda.comm.Request;
import org.ciranda.task.NodeInfo;

/** What is asked about nodes. */
interface RosterMessages {
    record Describe() implements Request<NodeInfo>, Message.Urgent {}

    record ListNodes() implements Request<Nodes> {}

    record Nodes(List<NodeInfo> nodes) {}
}
