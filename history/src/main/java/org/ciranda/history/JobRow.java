package org.ciranda.history;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.ciranda.event.Event;
import org.ciranda.event.Event.JobEnded;
import org.ciranda.event.Event.JobStarted;
import org.ciranda.event.Event.KeeperChanged;
import org.ciranda.event.Event.TasksAdded;

/** A row of {@code ciranda_job}. Its job's events may be applied in any order and any number of times. */
final class JobRow {
    private static final String COLUMNS =
            "id, revision, name, policy, site, keeper, keeper_since, state, cause, started,"
                    + " ended, latest, heard, tasks, all_added, running, done, failed, final_done, final_failed";

    final String id;
    private final long revision;
    private String name;
    private String policy;
    private String site;
    private String keeper;
    private long keeperSince;
    private Status state;
    private String cause;
    private long started;
    private long ended;
    private long latestEventTime;
    private long receivedAt;
    private long tasks;
    private boolean allAdded;
    private long running;
    private long done;
    private long failed;
    private long finalDone;
    private long finalFailed;

    private JobRow(ResultSet row) throws SQLException {
        id = row.getString("id");
        revision = row.getLong("revision");
        name = row.getString("name");
        policy = row.getString("policy");
        site = row.getString("site");
        keeper = row.getString("keeper");
        keeperSince = row.getLong("keeper_since");
        state = Status.valueOf(row.getString("state"));
        cause = row.getString("cause");
        started = row.getLong("started");
        ended = row.getLong("ended");
        latestEventTime = row.getLong("latest");
        receivedAt = row.getLong("heard");
        tasks = row.getLong("tasks");
        allAdded = row.getBoolean("all_added");
        running = row.getLong("running");
        done = row.getLong("done");
        failed = row.getLong("failed");
        finalDone = row.getLong("final_done");
        finalFailed = row.getLong("final_failed");
    }

    static Optional<JobRow> find(SqlConnection sql, String id) throws SQLException {
        return sql.list("SELECT * FROM ciranda_job WHERE id = ?", JobRow::new, id).stream()
                .findFirst();
    }

    static List<JobRow> newest(SqlConnection sql, int limit) throws SQLException {
        return sql.list("SELECT * FROM ciranda_job ORDER BY started DESC, id LIMIT ?", JobRow::new, limit);
    }

    /** Creates the row if it is missing, and locks it against other writers until this transaction ends. */
    static JobRow lock(SqlConnection sql, String id) throws SQLException {
        sql.update("INSERT INTO ciranda_job (id) VALUES (?)" + sql.orUpdate() + "revision = revision + 1", id);
        return find(sql, id).orElseThrow();
    }

    void save(SqlConnection sql) throws SQLException {
        sql.update(
                "UPDATE ciranda_job SET " + COLUMNS.replace(",", " = ?,") + " = ? WHERE id = ?",
                id,
                revision,
                name,
                policy,
                site,
                keeper,
                keeperSince,
                state.name(),
                cause,
                started,
                ended,
                latestEventTime,
                receivedAt,
                tasks,
                allAdded,
                running,
                done,
                failed,
                finalDone,
                finalFailed,
                id);
    }

    void apply(Event event) {
        started = started == 0 ? event.time() : Math.min(started, event.time());
        if (event.time() > latestEventTime) {
            latestEventTime = event.time();
            receivedAt = wallClock();
        }
        if (event instanceof JobStarted e) {
            name = SqlConnection.truncate(e.name(), 1000);
            policy = SqlConnection.truncate(e.policy(), 255);
            site = SqlConnection.truncate(e.site(), 255);
        } else if (event instanceof KeeperChanged e && e.time() > keeperSince) {
            keeper = e.node();
            keeperSince = e.time();
        } else if (event instanceof TasksAdded e) {
            raiseTaskCount(e.tasks());
            allAdded |= e.last();
        } else if (event instanceof JobEnded e && (isRunning() || e.time() < ended)) {
            state = Status.valueOf(e.state().name());
            cause = SqlConnection.truncate(e.cause(), 1000);
            ended = e.time();
            finalDone = e.done();
            finalFailed = e.failed();
            raiseTaskCount(e.tasks());
            allAdded = true;
        }
    }

    void raiseTaskCount(long atLeast) {
        tasks = Math.max(tasks, atLeast);
    }

    /** Adds a task to the counts, or with a sign of −1 takes it out. */
    void count(Status task, int sign) {
        running += task == Status.RUNNING ? sign : 0;
        done += task == Status.DONE ? sign : 0;
        failed += task == Status.FAILED ? sign : 0;
    }

    /** How many rows of {@code ciranda_task} have a status. */
    long countOf(Status task) {
        return switch (task) {
            case RUNNING -> running;
            case DONE -> done;
            case FAILED -> failed;
            default -> throw new IllegalArgumentException(task + " tasks are not counted");
        };
    }

    boolean isRunning() {
        return state == Status.RUNNING;
    }

    /** The status of the tasks that are neither running nor ended. */
    Status unendedTaskStatus() {
        return switch (state) {
            case RUNNING -> Status.WAITING;
            case FINISHED -> Status.UNRECORDED;
            default -> state;
        };
    }

    long tasks() {
        return tasks;
    }

    long started() {
        return started;
    }

    /** The job's end or, while it runs, the time on its keeper's clock, which need not agree with ours. */
    long now() {
        return isRunning() ? latestEventTime + silence() : ended;
    }

    private long silence() {
        return isRunning() ? Math.max(0, wallClock() - receivedAt) : 0;
    }

    JobSummary summary() {
        return new JobSummary(
                id,
                revision,
                name,
                policy,
                site,
                keeper,
                state,
                cause,
                started,
                now() - started,
                silence(),
                tasks,
                allAdded,
                isRunning() ? running : 0,
                isRunning() ? done : finalDone,
                isRunning() ? failed : finalFailed);
    }

    static long wallClock() {
        return System.currentTimeMillis() * 1000;
    }
}
