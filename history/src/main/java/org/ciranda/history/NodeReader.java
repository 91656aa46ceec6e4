package org.ciranda.history;

import com.google.common.collect.Lists;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Joins a job's lanes with the nodes' stays in the grid. */
final class NodeReader {
    private NodeReader() {}

    static List<NodeSummary> read(Sql sql, JobRow job) throws SQLException {
        long now = job.now();
        Map<String, List<Stay>> stays =
                Stay.notOverBefore(sql, job.started()).stream().collect(Collectors.groupingBy(Stay::node));
        Map<String, NodeSummary> nodes = new TreeMap<>();
        long gridBegan = job.started();
        for (Lanes.Lane lane : new Lanes(sql, job.id).all()) {
            List<Stay> own = stays.getOrDefault(lane.node, List.of(Stay.UNKNOWN));
            nodes.put(lane.node, summary(lane, own, job, now));
            Stay last = lastBefore(now, own);
            gridBegan = last.slots() == 0 ? gridBegan : Math.min(gridBegan, last.since());
        }
        // Nobody reports the last nodes of a grid as gone. So a node that did nothing for the job counts as present
        // only if it was seen in the lifetime of those that did.
        for (List<Stay> own : stays.values()) {
            Stay last = lastBefore(now, own);
            if (last.since() <= now && last.seen() >= gridBegan) {
                nodes.computeIfAbsent(last.node(), node -> summary(new Lanes.Lane(Lanes.NONE, node), own, job, now));
            }
        }
        return List.copyOf(nodes.values());
    }

    private static Stay lastBefore(long time, List<Stay> stays) {
        return stays.stream()
                .filter(stay -> stay.since() <= time)
                .reduce((a, b) -> b)
                .orElse(stays.get(0));
    }

    private static NodeSummary summary(Lanes.Lane lane, List<Stay> stays, JobRow job, long now) {
        Stay last = lastBefore(now, stays);
        long busy = lane.busy + Math.max(0, lane.running * now - lane.runningSince);
        double capacity = capacity(stays, job.started(), now);
        if (capacity == 0) {
            capacity = (double) Math.max(1, last.slots()) * Math.max(1, now - job.started());
        }
        boolean live = job.isRunning();
        return new NodeSummary(
                lane.node,
                last.site(),
                last.address(),
                last.slots(),
                last.isOver() && last.gone() < now,
                lane.ran,
                lane.stole,
                lane.wasted + (live ? 0 : lane.running),
                live ? lane.queued : 0,
                live ? lane.running : 0,
                busy,
                Math.min(1, busy / capacity));
    }

    /** The slot time that a node had between two times. A stay ends, at the latest, when the next begins. */
    private static double capacity(List<Stay> stays, long from, long to) {
        double capacity = 0;
        long limit = to;
        for (Stay stay : Lists.reverse(stays)) {
            long end = stay.isOver() ? Math.min(limit, stay.gone()) : limit;
            capacity += (double) stay.slots() * Math.max(0, end - Math.max(from, stay.since()));
            limit = Math.min(limit, stay.since());
        }
        return capacity;
    }
}
