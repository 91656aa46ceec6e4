package org.ciranda.history;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.ciranda.event.Event.NodeJoined;
import org.ciranda.event.Event.NodeLeft;

/**
 * A row of {@code ciranda_stay}: a node's time in the grid, from one start until it leaves.
 *
 * @param joinReported when the node was last reported to have joined; {@code leaveReported} is the same for leaving
 */
record NodeSessionRow(
        String node, long since, String site, String address, int slots, long joinReported, long leaveReported) {
    static final NodeSessionRow UNKNOWN = new NodeSessionRow("", 0, "", "", 0, 0, 0);

    static void recordJoin(SqlConnection sql, NodeJoined e) throws SQLException {
        insert(sql, e.node(), e.since());
        sql.update(
                "UPDATE ciranda_stay SET seen = ?, site = ?, address = ?, slots = ? WHERE seen < ? AND node = ? AND since = ?",
                e.time(),
                SqlConnection.truncate(e.site(), 255),
                SqlConnection.truncate(e.address(), 255),
                e.slots(),
                e.time(),
                e.node(),
                e.since());
    }

    static void recordLeave(SqlConnection sql, NodeLeft e) throws SQLException {
        insert(sql, e.node(), e.since());
        sql.update(
                "UPDATE ciranda_stay SET gone = ? WHERE gone < ? AND node = ? AND since = ?",
                e.time(),
                e.time(),
                e.node(),
                e.since());
    }

    /** Oldest first. */
    static List<NodeSessionRow> notOverBefore(SqlConnection sql, long time) throws SQLException {
        return sql.list(
                "SELECT * FROM ciranda_stay WHERE gone <= seen OR gone >= ? ORDER BY since",
                NodeSessionRow::read,
                time);
    }

    boolean isOver() {
        return leaveReported > joinReported;
    }

    private static void insert(SqlConnection sql, String node, long since) throws SQLException {
        sql.update(
                "INSERT INTO ciranda_stay (node, since) VALUES (?, ?)" + sql.orUpdate() + "since = since", node, since);
    }

    private static NodeSessionRow read(ResultSet row) throws SQLException {
        return new NodeSessionRow(
                row.getString("node"),
                row.getLong("since"),
                row.getString("site"),
                row.getString("address"),
                row.getInt("slots"),
                row.getLong("seen"),
                row.getLong("gone"));
    }
}
