package org.ciranda.history;

import com.google.common.collect.Lists;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads each node's part in a job, from the job's totals and the nodes' sessions. */
final class NodeSummaryReader {
    private NodeSummaryReader() {}

    static List<NodeSummary> read(SqlConnection sql, JobRow job) throws SQLException {
        long now = job.now();
        Map<String, List<NodeSessionRow>> sessions = NodeSessionRow.notOverBefore(sql, job.started()).stream()
                .collect(Collectors.groupingBy(NodeSessionRow::node));
        Map<String, NodeSummary> nodes = new TreeMap<>();
        long gridBegan = job.started();
        for (JobNodeTotals.NodeTotals totals : new JobNodeTotals(sql, job.id).all()) {
            List<NodeSessionRow> own = sessions.getOrDefault(totals.node, List.of(NodeSessionRow.UNKNOWN));
            nodes.put(totals.node, summary(totals, own, job, now));
            NodeSessionRow last = lastBefore(now, own);
            gridBegan = last.slots() == 0 ? gridBegan : Math.min(gridBegan, last.since());
        }
        // No node is left to report that a grid's last nodes have gone. So a node that did nothing for the job counts
        // as present only if it was reported after the job's nodes started.
        for (List<NodeSessionRow> own : sessions.values()) {
            NodeSessionRow last = lastBefore(now, own);
            if (last.since() <= now && last.joinReported() >= gridBegan) {
                nodes.computeIfAbsent(
                        last.node(),
                        node -> summary(new JobNodeTotals.NodeTotals(JobNodeTotals.NO_NODE, node), own, job, now));
            }
        }
        return List.copyOf(nodes.values());
    }

    private static NodeSessionRow lastBefore(long time, List<NodeSessionRow> sessions) {
        return sessions.stream()
                .filter(session -> session.since() <= time)
                .reduce((a, b) -> b)
                .orElse(sessions.get(0));
    }

    private static NodeSummary summary(
            JobNodeTotals.NodeTotals totals, List<NodeSessionRow> sessions, JobRow job, long now) {
        NodeSessionRow last = lastBefore(now, sessions);
        long busy = totals.busy + Math.max(0, totals.running * now - totals.runningSince);
        double capacity = capacity(sessions, job.started(), now);
        if (capacity == 0) {
            capacity = (double) Math.max(1, last.slots()) * Math.max(1, now - job.started());
        }
        boolean live = job.isRunning();
        return new NodeSummary(
                totals.node,
                last.site(),
                last.address(),
                last.slots(),
                last.isOver() && last.leaveReported() < now,
                totals.ran,
                totals.stole,
                totals.wasted + (live ? 0 : totals.running),
                live ? totals.queued : 0,
                live ? totals.running : 0,
                busy,
                Math.min(1, busy / capacity));
    }

    /** Returns the slot time that a node had between two times. A session ends, at the latest, when the next begins. */
    private static double capacity(List<NodeSessionRow> sessions, long from, long to) {
        double capacity = 0;
        long limit = to;
        for (NodeSessionRow session : Lists.reverse(sessions)) {
            long end = session.isOver() ? Math.min(limit, session.leaveReported()) : limit;
            capacity += (double) session.slots() * Math.max(0, end - Math.max(from, session.since()));
            limit = Math.min(limit, session.since());
        }
        return capacity;
    }
}
