package org.ciranda.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Lays out rows in aligned columns, two spaces apart. A column that holds any {@link Number} is aligned to the right,
 * and the others to the left. Not thread-safe.
 */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;
    private final boolean[] numeric;

    public TextTable(String... headings) {
        widths = new int[headings.length];
        numeric = new boolean[headings.length];
        add((Object[]) headings);
    }

    /**
     * Adds a row. Each cell is written as its {@code toString()}.
     *
     * @throws IllegalArgumentException unless there is one cell for each heading
     */
    public void add(Object... cells) {
        if (cells.length != widths.length) {
            throw new IllegalArgumentException(cells.length + " cells for " + widths.length + " columns");
        }
        List<String> row = new ArrayList<>();
        for (int column = 0; column < cells.length; column++) {
            String text = cells[column].toString();
            row.add(text);
            widths[column] = Math.max(widths[column], text.length());
            numeric[column] |= cells[column] instanceof Number;
        }
        rows.add(row);
    }

    /** Returns the headings and then each row, with no spaces at the end of a line. */
    public List<String> lines() {
        return rows.stream().map(this::line).toList();
    }

    private String line(List<String> row) {
        StringJoiner line = new StringJoiner("  ");
        for (int column = 0; column < widths.length; column++) {
            String text = row.get(column);
            String padding = " ".repeat(widths[column] - text.length());
            line.add(numeric[column] ? padding + text : text + padding);
        }
        return line.toString().stripTrailing();
    }
}
