package org.ciranda.sim.experiments;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import de.siegmar.fastcsv.writer.CsvWriter;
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
import java.util.stream.Stream;

/** Rows of figures, which read the same on the terminal, in CSV and in JSON. */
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

    /** Of text or whole numbers. */
    public Table column(String heading) {
        return column(heading, 0);
    }

    public Table column(String heading, int decimals) {
        columns.add(new Column(heading, decimals));
        return this;
    }

    /** A string or a finite number for each column. */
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
        List<List<String>> lines = lines();
        int[] widths = indices()
                .map(i -> lines.stream()
                        .mapToInt(line -> line.get(i).length())
                        .max()
                        .orElseThrow())
                .toArray();
        return lines.stream()
                .map(line -> indices()
                        .mapToObj(i -> isNumeric(i)
                                ? Strings.padStart(line.get(i), widths[i], ' ')
                                : Strings.padEnd(line.get(i), widths[i], ' '))
                        .collect(Collectors.joining("  ", "  ", ""))
                        .stripTrailing())
                .collect(Collectors.joining("\n", title + "\n", "\n"));
    }

    List<Map<String, Object>> json() {
        return rows.stream().map(this::byKey).toList();
    }

    void save(Path folder) throws IOException {
        try (CsvWriter csv = CsvWriter.builder().build(folder.resolve(name + ".csv"))) {
            lines().forEach(csv::writeRecord);
        }
    }

    private Map<String, Object> byKey(List<Object> row) {
        Map<String, Object> cells = new LinkedHashMap<>();
        indices().forEach(i -> cells.put(columns.get(i).heading, row.get(i)));
        return cells;
    }

    private List<List<String>> lines() {
        return Stream.concat(
                        Stream.of(columns.stream().map(Column::heading).toList()),
                        rows.stream()
                                .map(row -> row.stream().map(String::valueOf).toList()))
                .toList();
    }

    private boolean isNumeric(int column) {
        return rows.stream().anyMatch(row -> row.get(column) instanceof Number);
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
