package org.ciranda.cli.output;

import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Aligned columns, with numbers to the right. */
public final class Table {
    private static final int ID_DIGITS = 8;

    private final List<List<?>> rows = new ArrayList<>();

    public Table(String... headings) {
        rows.add(List.of(headings));
    }

    /** Enough of a node's id to tell it from the others. */
    public static String brief(String node) {
        return node.substring(0, ID_DIGITS);
    }

    public static BigDecimal rounded(double value) {
        return BigDecimal.valueOf(value).setScale(2, RoundingMode.HALF_UP);
    }

    public void add(Object... cells) {
        rows.add(List.of(cells));
    }

    public void print() {
        int[] widths = new int[rows.get(0).size()];
        for (List<?> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] =
                        Math.max(widths[column], row.get(column).toString().length());
            }
        }
        List<?> last = rows.get(rows.size() - 1);
        for (List<?> row : rows) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column).toString();
                line.add(
                        last.get(column) instanceof Number
                                ? Strings.padStart(cell, widths[column], ' ')
                                : Strings.padEnd(cell, widths[column], ' '));
            }
            Terminal.print(line.toString().stripTrailing());
        }
    }
}
