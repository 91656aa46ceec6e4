package org.ciranda.history;

import com.google.common.collect.Iterables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.ciranda.event.Event;
import org.ciranda.event.Event.AttemptChanged;
import org.ciranda.event.Event.KeeperChanged;
import org.ciranda.event.Event.TaskEnded;
import org.ciranda.event.Event.Yielded;
import org.jspecify.annotations.Nullable;

/**
 * Writes one job's events in one transaction. It locks the job, reads the rows that the events touch, and writes those
 * that advance. Totals change only by the difference between an old row and its new one, so nothing is counted twice.
 */
final class JobEventWriter {
    private final SqlConnection sql;
    private final JobRow job;
    private final JobNodeTotals nodes;
    private final Map<Long, TaskEvents> eventsByTask = new TreeMap<>();
    private final List<Yielded> yields = new ArrayList<>();
    private final List<List<Object>> taskRows = new ArrayList<>();
    private final List<List<Object>> attemptRows = new ArrayList<>();

    /** What the events say of one task. */
    private static final class TaskEvents {
        final Map<Integer, AttemptRow> attempts = new TreeMap<>();

        @Nullable
        TaskEnded end;
    }

    JobEventWriter(SqlConnection sql, String job) throws SQLException {
        this.sql = sql;
        this.job = JobRow.lock(sql, job);
        this.nodes = new JobNodeTotals(sql, job);
    }

    void write(List<Event> events) throws SQLException {
        events.forEach(this::collect);
        Map<Long, TaskRow> tasks = TaskRow.find(sql, job.id, eventsByTask.keySet());
        Map<Long, Map<Integer, AttemptRow>> attempts = attemptsOf(tasks.keySet());
        eventsByTask.forEach((task, taskEvents) -> merge(
                tasks.getOrDefault(task, TaskRow.waiting(task)),
                attempts.getOrDefault(task, new TreeMap<>()),
                taskEvents));
        sql.replace("ciranda_task", TaskRow.COLUMNS + ", job", taskRows);
        sql.replace("ciranda_attempt", AttemptRow.COLUMNS + ", job", attemptRows);
        YieldRows.write(sql, yields, nodes);
        nodes.save(sql);
        job.save(sql);
    }

    private void collect(Event event) {
        job.apply(event);
        if (event instanceof AttemptChanged e) {
            eventsOf(e.task()).attempts.merge(e.attempt(), AttemptRow.of(e, nodes), (a, b) -> b.supersedes(a) ? b : a);
        } else if (event instanceof TaskEnded e) {
            eventsOf(e.task()).end = e;
        } else if (event instanceof Yielded e) {
            yields.add(e);
        } else if (event instanceof KeeperChanged e) {
            nodes.numberOf(e.node());
        }
    }

    private TaskEvents eventsOf(long task) {
        job.raiseTaskCount(task + 1);
        return eventsByTask.computeIfAbsent(task, index -> new TaskEvents());
    }

    private Map<Long, Map<Integer, AttemptRow>> attemptsOf(Set<Long> tasks) throws SQLException {
        Map<Long, Map<Integer, AttemptRow>> attempts = new HashMap<>();
        for (List<Long> some : Iterables.partition(tasks, 1000)) {
            String query = "SELECT " + AttemptRow.COLUMNS + " FROM ciranda_attempt WHERE job = ? AND task"
                    + SqlConnection.in(some);
            for (AttemptRow row : sql.list(query, AttemptRow::read, job.id)) {
                attempts.computeIfAbsent(row.task(), task -> new TreeMap<>()).put(row.attempt(), row);
            }
        }
        return attempts;
    }

    private void merge(TaskRow before, Map<Integer, AttemptRow> attempts, TaskEvents taskEvents) {
        for (AttemptRow attempt : taskEvents.attempts.values()) {
            AttemptRow old = attempts.get(attempt.attempt());
            if (old == null || attempt.supersedes(old)) {
                if (old != null) {
                    nodes.count(old, -1);
                }
                nodes.count(attempt, 1);
                attempts.put(attempt.attempt(), attempt);
                attemptRows.add(attempt.values(job.id));
            }
        }
        TaskRow after = before.with(attempts.values());
        if (taskEvents.end != null && !before.hasOutcome()) {
            after = after.with(taskEvents.end, nodes);
            nodes.countTask(after.nodeNumber());
        }
        if (!after.equals(before)) {
            job.count(before.state(), -1);
            job.count(after.state(), 1);
            taskRows.add(after.values(job.id));
        }
    }
}
