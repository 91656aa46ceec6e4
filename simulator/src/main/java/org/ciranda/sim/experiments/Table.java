package org.ciranda.sim.experiments;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ciranda.tables.SafeCsvWriter;
import org.ciranda.tables.TextTable;

/** A table of an experiment's figures. They are rounded alike on the terminal, in CSV and in JSON. */
public final class Table {
    private record Column(String heading, int decimals) {}

    private final String name;
    private final String title;
    private final List<Column> columns = new ArrayList<>();
    private final List<List<Object>> rows = new ArrayList<>();

    Table(String name, String title) {
        this.name = name;
        this.title = title;
    }

    /** Adds a column of text or whole numbers. */
    public Table column(String heading) {
        return column(heading, 0);
    }

    public Table column(String heading, int decimals) {
        columns.add(new Column(heading, decimals));
        return this;
    }

    /** Adds a row, with a string or a finite number for each column. */
    public Table row(Object... cells) {
        checkArgument(cells.length == columns.size(), "%s cells for %s columns", cells.length, columns.size());
        rows.add(indices().mapToObj(i -> round(cells[i], columns.get(i))).toList());
        return this;
    }

    String name() {
        return name;
    }

    boolean hasTitle() {
        return !title.isEmpty();
    }

    String text() {
        TextTable table = new TextTable(headings());
        rows.forEach(row -> table.add(row.toArray()));
        return table.lines().stream()
                .map(line -> ("  " + line).stripTrailing())
                .collect(Collectors.joining("\n", title + "\n", "\n"));
    }

    List<Map<String, Object>> json() {
        return rows.stream().map(this::byKey).toList();
    }

    void save(Path folder) throws IOException {
        try (SafeCsvWriter csv = SafeCsvWriter.create(folder.resolve(name + ".csv"))) {
            csv.writeRow((Object[]) headings());
            rows.forEach(row -> csv.writeRow(row.toArray()));
        }
    }

    private Map<String, Object> byKey(List<Object> row) {
        Map<String, Object> cells = new LinkedHashMap<>();
        indices().forEach(i -> cells.put(columns.get(i).heading, row.get(i)));
        return cells;
    }

    private String[] headings() {
        return columns.stream().map(Column::heading).toArray(String[]::new);
    }

    private IntStream indices() {
        return IntStream.range(0, columns.size());
    }

    private static Object round(Object cell, Column column) {
        return cell instanceof Double value
                ? BigDecimal.valueOf(value).setScale(column.decimals, RoundingMode.HALF_UP)
                : cell;
    }
}
