package org.ciranda.history;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A job's rows of {@code ciranda_lane}: a number and running totals for each node, so that no reader adds up a job. */
final class Lanes {
    static final int NONE = 0;
    private static final String COLUMNS = "job, lane, node, ran, stole, wasted, queued, running, running_since, busy";

    private final String job;
    private final List<Lane> lanes = new ArrayList<>();
    private final Map<String, Lane> byNode = new HashMap<>();
    private final Set<Lane> changed = new HashSet<>();

    static final class Lane {
        final int number;
        final String node;
        long ran;
        long stole;
        long wasted;
        long queued;
        long running;
        long runningSince;
        long busy;

        Lane(int number, String node) {
            this.number = number;
            this.node = node;
        }
    }

    Lanes(Sql sql, String job) throws SQLException {
        this.job = job;
        sql.forEach(
                "SELECT * FROM ciranda_lane WHERE job = ? ORDER BY lane",
                row -> {
                    Lane lane = add(row.getString("node"));
                    lane.ran = row.getLong("ran");
                    lane.stole = row.getLong("stole");
                    lane.wasted = row.getLong("wasted");
                    lane.queued = row.getLong("queued");
                    lane.running = row.getLong("running");
                    lane.runningSince = row.getLong("running_since");
                    lane.busy = row.getLong("busy");
                },
                job);
    }

    private Lane add(String node) {
        Lane lane = new Lane(lanes.size() + 1, node);
        lanes.add(lane);
        byNode.put(node, lane);
        return lane;
    }

    List<Lane> all() {
        return lanes;
    }

    String node(int lane) {
        return lane == NONE ? "" : lanes.get(lane - 1).node;
    }

    /** A node's lane, which it gets now if it has none. */
    int numberOf(@Nullable String node) {
        if (node == null) {
            return NONE;
        }
        Lane lane = byNode.get(node);
        if (lane == null) {
            lane = add(node);
            changed.add(lane);
        }
        return lane.number;
    }

    void countTask(int lane) {
        if (lane != NONE) {
            change(lane).ran++;
        }
    }

    /** Adds an attempt to its lane's totals, or with a sign of −1 takes it out. */
    void count(AttemptRow attempt, int sign) {
        Lane lane = change(attempt.lane());
        boolean ranToItsEnd = attempt.state() == Status.DONE || attempt.state() == Status.FAILED;
        lane.stole += ranToItsEnd && attempt.stolenFrom() != NONE ? sign : 0;
        if (attempt.state() == Status.WAITING) {
            lane.queued += sign;
        } else if (attempt.state() == Status.RUNNING) {
            lane.running += sign;
            lane.runningSince += sign * attempt.started();
        } else if (attempt.started() != 0) {
            lane.busy += sign * Math.max(0, attempt.ended() - attempt.started());
            lane.wasted += attempt.state() == Status.CANCELLED ? sign : 0;
        }
    }

    private Lane change(int number) {
        Lane lane = lanes.get(number - 1);
        changed.add(lane);
        return lane;
    }

    void save(Sql sql) throws SQLException {
        sql.replace(
                "ciranda_lane",
                COLUMNS,
                changed.stream()
                        .map(l -> List.<Object>of(
                                job,
                                l.number,
                                l.node,
                                l.ran,
                                l.stole,
                                l.wasted,
                                l.queued,
                                l.running,
                                l.runningSince,
                                l.busy))
                        .toList());
    }
}
