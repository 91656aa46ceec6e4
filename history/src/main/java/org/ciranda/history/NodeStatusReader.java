package org.ciranda.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.ciranda.event.Event.NodeReported;

/** Reads the grid's nodes from their latest sessions and reports. */
final class NodeStatusReader {
    /** A node that has gone is listed until the history has news that is this much later. */
    private static final long LEFT_LISTED_FOR = TimeUnit.HOURS.toMicros(1);

    private NodeStatusReader() {}

    static List<NodeStatus> read(SqlConnection sql) throws SQLException {
        Map<String, NodeSessionRow> latest = new TreeMap<>();
        Map<String, String> latestAtAddress = new HashMap<>();
        for (NodeSessionRow session : NodeSessionRow.notOverBefore(sql, 0)) {
            latest.put(session.node(), session);
            latestAtAddress.put(session.address(), session.node());
        }
        Map<String, NodeReported> reports = NodeRows.reports(sql);
        reports.values()
                .forEach(report -> latest.putIfAbsent(
                        report.node(), new NodeSessionRow(report.node(), 0, "", "", report.slots(), 0, 0)));
        ToLongFunction<NodeSessionRow> heard = session -> {
            NodeReported report = reports.get(session.node());
            return session.isOver()
                    ? session.leaveReported()
                    : Math.max(session.joinReported(), report == null ? 0 : report.time());
        };
        // A node that was never reported gone has gone all the same if a later one started at its address.
        Predicate<NodeSessionRow> left = session -> {
            NodeSessionRow successor = latest.get(latestAtAddress.getOrDefault(session.address(), session.node()));
            return session.isOver()
                    || (!session.address().isEmpty()
                            && successor != null
                            && !successor.equals(session)
                            && successor.since() > heard.applyAsLong(session));
        };
        long listedFrom = listedFrom(latest.values(), heard, left);
        latest.keySet()
                .removeAll(latest.values().stream()
                        .filter(session -> left.test(session) && heard.applyAsLong(session) < listedFrom)
                        .map(NodeSessionRow::node)
                        .collect(Collectors.toSet()));
        NodeNames names = new NodeNames(NodeRows.names(sql), latest.keySet());
        List<NodeStatus> nodes = new ArrayList<>();
        for (NodeSessionRow session : latest.values()) {
            NodeReported report = reports.get(session.node());
            nodes.add(new NodeStatus(
                    session.node(),
                    names.of(session.node()),
                    session.site(),
                    session.address(),
                    session.slots(),
                    session.since(),
                    heard.applyAsLong(session),
                    left.test(session),
                    report == null ? null : NodeStatus.Report.of(report)));
        }
        return nodes;
    }

    /** A node that left before all the present ones started, or before the last one did, belongs to an earlier grid. */
    private static long listedFrom(
            Collection<NodeSessionRow> sessions, ToLongFunction<NodeSessionRow> heard, Predicate<NodeSessionRow> left) {
        NodeSessionRow last =
                sessions.stream().max(Comparator.comparingLong(heard)).orElse(NodeSessionRow.UNKNOWN);
        long started = sessions.stream()
                .filter(left.negate())
                .mapToLong(NodeSessionRow::since)
                .min()
                .orElse(last.since());
        return Math.max(started, heard.applyAsLong(last) - LEFT_LISTED_FOR);
    }
}
