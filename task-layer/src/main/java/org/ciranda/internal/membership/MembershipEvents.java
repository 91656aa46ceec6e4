package org.ciranda.internal.membership;

import com.google.common.collect.Lists;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Loop;
import org.ciranda.event.Event;
import org.ciranda.internal.events.EventSink;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.NodeInfo;

/** Turns one list of the nodes after another into events. */
public final class MembershipEvents implements Consumer<List<NodeInfo>> {
    private final Loop loop;
    private final EventSink sink;
    private Set<NodeInfo> present = Set.of();

    public MembershipEvents(Loop loop, EventSink sink) {
        this.loop = loop;
        this.sink = sink;
    }

    @Override
    public void accept(List<NodeInfo> nodes) {
        Set<NodeInfo> before = present;
        Set<NodeInfo> after = new LinkedHashSet<>(Lists.transform(nodes, NodeInfo::lasting));
        present = after;
        long now = loop.wallMicros();
        if (!before.equals(after)) {
            sink.publish(
                    (long) Limits.TASK_OVERHEAD * nodes.size(),
                    () -> Stream.concat(
                                    before.stream()
                                            .filter(node -> !after.contains(node))
                                            .map(node -> left(now, node)),
                                    after.stream()
                                            .filter(node -> !before.contains(node))
                                            .map(node -> joined(now, node)))
                            .toList());
        }
    }

    public static Event left(long time, NodeInfo node) {
        return new Event.NodeLeft(time, node.id().toString(), node.since());
    }

    private static Event joined(long time, NodeInfo node) {
        return new Event.NodeJoined(
                time,
                node.id().toString(),
                node.since(),
                node.siteName(),
                node.peer().address(),
                node.machine().slots());
    }
}
