package org.ciranda.history;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.ciranda.event.Event.NodeJoined;
import org.ciranda.event.Event.NodeLeft;

/**
 * A row of {@code ciranda_stay}: a node's time in the grid, from one start of it.
 *
 * @param seen when it was last reported to have joined, as {@code gone} is when it was last reported to have left
 */
record Stay(String node, long since, String site, String address, int slots, long seen, long gone) {
    static final Stay UNKNOWN = new Stay("", 0, "", "", 0, 0, 0);

    static void joined(Sql sql, NodeJoined e) throws SQLException {
        insert(sql, e.node(), e.since());
        sql.update(
                "UPDATE ciranda_stay SET seen = ?, site = ?, address = ?, slots = ? WHERE seen < ? AND node = ? AND since = ?",
                e.time(),
                Sql.fit(e.site(), 255),
                Sql.fit(e.address(), 255),
                e.slots(),
                e.time(),
                e.node(),
                e.since());
    }

    static void left(Sql sql, NodeLeft e) throws SQLException {
        insert(sql, e.node(), e.since());
        sql.update(
                "UPDATE ciranda_stay SET gone = ? WHERE gone < ? AND node = ? AND since = ?",
                e.time(),
                e.time(),
                e.node(),
                e.since());
    }

    /** Oldest first. */
    static List<Stay> notOverBefore(Sql sql, long time) throws SQLException {
        return sql.list("SELECT * FROM ciranda_stay WHERE gone <= seen OR gone >= ? ORDER BY since", Stay::read, time);
    }

    boolean isOver() {
        return gone > seen;
    }

    private static void insert(Sql sql, String node, long since) throws SQLException {
        sql.update(
                "INSERT INTO ciranda_stay (node, since) VALUES (?, ?)" + sql.orUpdate() + "since = since", node, since);
    }

    private static Stay read(ResultSet row) throws SQLException {
        return new Stay(
                row.getString("node"),
                row.getLong("since"),
                row.getString("site"),
                row.getString("address"),
                row.getInt("slots"),
                row.getLong("seen"),
                row.getLong("gone"));
    }
}
