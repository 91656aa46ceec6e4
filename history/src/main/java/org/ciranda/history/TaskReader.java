package org.ciranda.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Pages through a job's tasks. Tasks that are running or have an outcome have rows, which the database sorts. The other
 * tasks may have no row, so they are found as the gaps between those rows.
 */
final class TaskReader {
    private static final int CHUNK = 20_000;

    private final SqlConnection sql;
    private final JobRow job;
    private final TaskQuery query;
    private final JobNodeTotals nodes;
    private final List<Status> storedStatuses;
    private final List<Status> wanted;
    private final boolean wantsOthers;

    TaskReader(SqlConnection sql, JobRow job, TaskQuery query) throws SQLException {
        this.sql = sql;
        this.job = job;
        this.query = query;
        nodes = new JobNodeTotals(sql, job.id);
        storedStatuses = job.isRunning()
                ? List.of(Status.RUNNING, Status.DONE, Status.FAILED)
                : List.of(Status.DONE, Status.FAILED);
        wanted = storedStatuses.stream().filter(this::wants).toList();
        wantsOthers = query.text().isEmpty() && wants(job.unendedTaskStatus());
    }

    private boolean wants(Status status) {
        return query.status() == null || query.status() == status;
    }

    TaskPage page(long offset, int limit) throws SQLException {
        long matching =
                query.text().isEmpty() ? count(wanted) : sql.queryLong("SELECT COUNT(*)" + matches(), arguments());
        long total = matching + (wantsOthers ? job.tasks() - count(storedStatuses) : 0);
        int size = (int) Math.max(0, Math.min(limit, total - offset));
        List<Long> indexes = new ArrayList<>();
        if (wantsOthers && query.order() == TaskQuery.Order.INDEX) {
            indexes.addAll(allBut(
                    storedStatuses.stream().filter(status -> !wants(status)).toList(), offset, size));
        } else {
            if (offset < matching) {
                indexes.addAll(sql.list(
                        "SELECT task" + matches() + order() + " LIMIT " + size + " OFFSET " + offset,
                        row -> row.getLong(1),
                        arguments()));
            }
            indexes.addAll(
                    allBut(storedStatuses, Math.max(0, offset - matching), wantsOthers ? size - indexes.size() : 0));
        }
        Map<Long, TaskRow> rows = TaskRow.find(sql, job.id, indexes);
        return new TaskPage(
                total,
                indexes.stream()
                        .map(index -> summary(rows.getOrDefault(index, TaskRow.waiting(index))))
                        .toList());
    }

    private long count(List<Status> statuses) {
        return statuses.stream().mapToLong(job::countOf).sum();
    }

    private String matches() {
        if (query.text().isEmpty()) {
            return having(wanted);
        }
        List<Integer> named = Stream.concat(
                        Stream.of(-1),
                        nodes.all().stream()
                                .filter(totals ->
                                        totals.node.startsWith(query.text().toLowerCase(Locale.ROOT)))
                                .map(totals -> totals.number))
                .toList();
        return having(wanted) + " AND (lane" + SqlConnection.in(named) + " OR INSTR(LOWER(error), LOWER(?)) > 0)";
    }

    private Object[] arguments() {
        return query.text().isEmpty() ? new Object[] {job.id} : new Object[] {job.id, query.text()};
    }

    private static String having(List<Status> statuses) {
        return statuses.stream()
                .map(Status::name)
                .collect(Collectors.joining("', '", " FROM ciranda_task WHERE job = ? AND state IN ('", "')"));
    }

    private String order() {
        String key = switch (query.order()) {
            case INDEX -> "task";
            case STATUS -> "state";
            case NODE ->
                "(SELECT node FROM ciranda_lane l WHERE l.job = ciranda_task.job AND l.lane = ciranda_task.lane)";
            case TOOK -> "took";
            case ATTEMPTS -> "attempts";
            case ERROR -> "SUBSTR(error, 1, 100)";
        };
        return " ORDER BY " + key + (query.descending() ? " DESC" : "")
                + (query.order() == TaskQuery.Order.INDEX ? "" : ", task");
    }

    /** Walks the indexes in order, passing over the tasks that have one of some statuses. */
    private List<Long> allBut(List<Status> excluded, long offset, int size) throws SQLException {
        // A position is an index, counted from whichever end the walk starts at.
        boolean backwards = query.descending() && query.order() == TaskQuery.Order.INDEX;
        LongUnaryOperator flip = n -> backwards ? job.tasks() - 1 - n : n;
        String next = "SELECT task" + having(excluded)
                + (backwards ? " AND task <= ? ORDER BY task DESC" : " AND task >= ? ORDER BY task") + " LIMIT "
                + CHUNK;
        List<Long> found = new ArrayList<>();
        long skip = offset;
        long position = 0;
        while (found.size() < size && position < job.tasks()) {
            List<Long> stops = count(excluded) == 0
                    ? List.of()
                    : sql.list(next, row -> flip.applyAsLong(row.getLong(1)), job.id, flip.applyAsLong(position));
            for (long stop : stops.isEmpty() ? List.of(job.tasks()) : stops) {
                for (long at = position + skip; at < stop && found.size() < size; at++) {
                    found.add(flip.applyAsLong(at));
                }
                skip = Math.max(0, skip - (stop - position));
                position = stop + 1;
            }
        }
        return found;
    }

    private TaskSummary summary(TaskRow row) {
        return storedStatuses.contains(row.state())
                ? new TaskSummary(
                        row.task(), row.state(), nodes.node(row.nodeNumber()), row.took(), row.attempts(), row.error())
                : new TaskSummary(row.task(), job.unendedTaskStatus(), "", 0, row.attempts(), "");
    }
}
