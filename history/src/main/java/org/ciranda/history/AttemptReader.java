package org.ciranda.history;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a job's attempts: one task's, or those of a stretch of time. */
final class AttemptReader {
    /** More than a screen can tell apart. */
    private static final int MAX_ATTEMPTS = 5_000;

    private static final int MAX_YIELDS = 20_000;
    private static final int MAX_SLICES = 256;

    private final Sql sql;
    private final JobRow job;
    private final Lanes lanes;

    AttemptReader(Sql sql, JobRow job) throws SQLException {
        this.sql = sql;
        this.job = job;
        this.lanes = new Lanes(sql, job.id);
    }

    List<AttemptSummary> of(long task) throws SQLException {
        return sql.list(
                "SELECT " + AttemptRow.COLUMNS
                        + " FROM ciranda_attempt WHERE job = ? AND task = ? ORDER BY queued, attempt",
                this::summary,
                job.id,
                task);
    }

    Timeline between(long from, long to) throws SQLException {
        boolean allEnded = lanes.all().stream().allMatch(lane -> lane.running == 0);
        String end = allEnded ? "ended" : "(CASE WHEN ended = 0 THEN " + job.now() + " ELSE ended END)";
        String within =
                " FROM ciranda_attempt WHERE job = ? AND started BETWEEN 1 AND " + to + " AND " + end + " >= " + from;
        List<AttemptSummary> attempts = sql.list(
                "SELECT " + AttemptRow.COLUMNS + within + " LIMIT " + (MAX_ATTEMPTS + 1), this::summary, job.id);
        if (attempts.size() > MAX_ATTEMPTS) {
            return new Timeline(List.of(), slices(from, to, end, within), List.of());
        }
        attempts.sort(Comparator.comparingLong(AttemptSummary::started));
        return new Timeline(attempts, List.of(), YieldRows.read(sql, job.id, to, MAX_YIELDS));
    }

    /** The database adds up the attempts that start in one slice and end in one slice. Their time is spread here. */
    private List<Timeline.Slice> slices(long from, long to, String end, String within) throws SQLException {
        // A width that is a power of two keeps slices in place as a job grows, and divides alike in both databases.
        int shift = Long.SIZE - Long.numberOfLeadingZeros(Math.max(1, (to - from) / MAX_SLICES));
        long first = from >> shift;
        int count = (int) ((to >> shift) - first + 1);
        Map<Integer, Sums> byLane = new TreeMap<>();
        // MySQL sums integers as slow decimals, hence the 0e0 and the counts.
        String query = """
                SELECT lane, MIN(started), MAX(%1$s), SUM(%1$s - started + 0e0), COUNT(*), COUNT(NULLIF(stolen_from, 0)),
                  COUNT(CASE WHEN state = 'CANCELLED' THEN 1 END), COUNT(CASE WHEN state IN ('FAILED', 'LOST') THEN 1 END)
                %2$s GROUP BY started >> %3$s, lane, ended >> %3$s
                """.formatted(end, within, shift);
        sql.forEach(
                query,
                row -> byLane.computeIfAbsent(row.getInt(1), lane -> new Sums(first, count, shift))
                        .add(row),
                job.id);
        List<Timeline.Slice> slices = new ArrayList<>();
        byLane.forEach((lane, sums) -> sums.addTo(slices, lanes.node(lane)));
        return slices;
    }

    private AttemptSummary summary(ResultSet result) throws SQLException {
        AttemptRow row = AttemptRow.read(result);
        boolean cutShort = !job.isRunning() && (row.state() == Status.WAITING || row.state() == Status.RUNNING);
        return new AttemptSummary(
                row.task(),
                lanes.node(row.lane()),
                cutShort ? Status.CANCELLED : row.state(),
                row.queued(),
                row.started(),
                cutShort ? job.now() : row.ended(),
                lanes.node(row.stolenFrom()),
                row.copy(),
                cutShort ? "the job ended" : row.cause());
    }

    /** One lane's slices, while they are being added up. */
    private static final class Sums {
        private final long first;
        private final int shift;
        private final double[] load;
        private final long[][] counts;

        Sums(long first, int count, int shift) {
            this.first = first;
            this.shift = shift;
            load = new double[count];
            counts = new long[count][4];
        }

        void add(ResultSet group) throws SQLException {
            long from = group.getLong(2);
            long to = Math.max(from + 1, group.getLong(3));
            double running = group.getDouble(4) / (to - from);
            int start = (int) Math.max(-1, (from >> shift) - first);
            for (int i = Math.max(0, start); i < load.length && edge(i) < to; i++) {
                load[i] += running * (Math.min(to, edge(i + 1)) - Math.max(from, edge(i))) / (1L << shift);
            }
            for (int column = 0; start >= 0 && column < 4; column++) {
                counts[start][column] += group.getLong(5 + column);
            }
        }

        void addTo(List<Timeline.Slice> slices, String node) {
            for (int i = 0; i < load.length; i++) {
                long[] n = counts[i];
                if (load[i] > 0 || n[0] > 0) {
                    slices.add(new Timeline.Slice(node, edge(i), edge(i + 1), load[i], n[0], n[1], n[2], n[3]));
                }
            }
        }

        private long edge(int slice) {
            return (first + slice) << shift;
        }
    }
}
