package org.ciranda.history;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads a timeline as slices of time, each of which sums up its attempts. The database groups attempts by the slices in
 * which they start and end, and this class spreads each group's time over the slices between.
 */
final class TimelineSliceReader {
    private static final int MAX_SLICES = 256;

    /** MySQL sums integers as slow decimals, so this sums doubles (+ 0e0) and counts where it can. */
    private static final String GROUPS = """
            SELECT lane, MIN(started), MAX(%1$s), SUM(%1$s - started + 0e0), COUNT(*), COUNT(NULLIF(stolen_from, 0)),
              COUNT(CASE WHEN state = 'CANCELLED' THEN 1 END), COUNT(CASE WHEN state IN ('FAILED', 'LOST') THEN 1 END)
            %2$s GROUP BY started >> %3$s, lane, ended >> %3$s
            """;

    private final int shift;
    private final long first;
    private final int count;

    TimelineSliceReader(long from, long to) {
        // A width that is a power of two keeps slices in place as a job grows, and divides alike in both databases.
        shift = Long.SIZE - Long.numberOfLeadingZeros(Math.max(1, (to - from) / MAX_SLICES));
        first = from >> shift;
        count = (int) ((to >> shift) - first + 1);
    }

    /**
     * @param end the SQL for an attempt's end
     * @param within the FROM and WHERE clauses that choose the attempts, with the job as their one parameter
     */
    List<Timeline.Slice> read(SqlConnection sql, String job, JobNodeTotals nodes, String end, String within)
            throws SQLException {
        Map<Integer, NodeSliceSums> byNode = new TreeMap<>();
        sql.forEach(
                GROUPS.formatted(end, within, shift),
                row -> byNode.computeIfAbsent(row.getInt(1), nodeNumber -> new NodeSliceSums())
                        .add(row),
                job);
        List<Timeline.Slice> slices = new ArrayList<>();
        byNode.forEach((nodeNumber, sums) -> sums.addTo(slices, nodes.node(nodeNumber)));
        return slices;
    }

    private long startOf(int slice) {
        return (first + slice) << shift;
    }

    /** One node's slices, while they are being added up. */
    private final class NodeSliceSums {
        private final double[] load = new double[count];
        private final long[] started = new long[count];
        private final long[] stolen = new long[count];
        private final long[] cancelled = new long[count];
        private final long[] failed = new long[count];

        void add(ResultSet group) throws SQLException {
            long from = group.getLong(2);
            long to = Math.max(from + 1, group.getLong(3));
            double running = group.getDouble(4) / (to - from);
            int start = (int) Math.max(-1, (from >> shift) - first);
            for (int i = Math.max(0, start); i < count && startOf(i) < to; i++) {
                load[i] += running * (Math.min(to, startOf(i + 1)) - Math.max(from, startOf(i))) / (1L << shift);
            }
            if (start >= 0) {
                started[start] += group.getLong(5);
                stolen[start] += group.getLong(6);
                cancelled[start] += group.getLong(7);
                failed[start] += group.getLong(8);
            }
        }

        void addTo(List<Timeline.Slice> slices, String node) {
            for (int i = 0; i < count; i++) {
                if (load[i] > 0 || started[i] > 0) {
                    slices.add(new Timeline.Slice(
                            node, startOf(i), startOf(i + 1), load[i], started[i], stolen[i], cancelled[i], failed[i]));
                }
            }
        }
    }
}
