package org.ciranda.history;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Helpers for queries and updates on one JDBC connection. Users' text reaches the database only as a parameter. */
final class SqlConnection {
    private final Connection connection;

    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    interface RowVisitor {
        void visit(ResultSet row) throws SQLException;
    }

    SqlConnection(Connection connection) {
        this.connection = connection;
    }

    boolean isSqlite() throws SQLException {
        return connection.getMetaData().getDatabaseProductName().equals("SQLite");
    }

    /** The words that turn an insert into an update when its key is taken. */
    String orUpdate() throws SQLException {
        return isSqlite() ? " ON CONFLICT DO UPDATE SET " : " ON DUPLICATE KEY UPDATE ";
    }

    void forEach(String query, RowVisitor visitor, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            bind(statement, Arrays.asList(arguments));
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    visitor.visit(rows);
                }
            }
        }
    }

    <T> List<T> list(String query, RowMapper<T> mapper, Object... arguments) throws SQLException {
        List<T> list = new ArrayList<>();
        forEach(query, row -> list.add(mapper.map(row)), arguments);
        return list;
    }

    long queryLong(String query, Object... arguments) throws SQLException {
        return list(query, row -> row.getLong(1), arguments).get(0);
    }

    void update(String update, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(update)) {
            bind(statement, Arrays.asList(arguments));
            statement.executeUpdate();
        }
    }

    /** Writes whole rows, over any that have the same key. */
    void replace(String table, String columns, List<List<Object>> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        String marks = String.join(", ", Collections.nCopies(rows.get(0).size(), "?"));
        try (PreparedStatement statement =
                connection.prepareStatement("REPLACE INTO " + table + " (" + columns + ") VALUES (" + marks + ")")) {
            for (List<Object> row : rows) {
                bind(statement, row);
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    private static void bind(PreparedStatement statement, List<Object> values) throws SQLException {
        for (int i = 0; i < values.size(); i++) {
            statement.setObject(i + 1, values.get(i));
        }
    }

    static String in(Collection<? extends Number> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(",", " IN (", ")"));
    }

    /** Cuts text to its column's width. MySQL would refuse longer text, and with it the whole batch, at every retry. */
    static String truncate(String text, int width) {
        if (text.length() <= width) {
            return text;
        }
        return text.substring(0, width - (Character.isHighSurrogate(text.charAt(width - 2)) ? 2 : 1)) + "…";
    }
}
