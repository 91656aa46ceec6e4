package org.ciranda.monitor;

import java.awt.BorderLayout;
import java.awt.Component;
import java.util.List;
import java.util.Optional;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JTable;
import javax.swing.ListSelectionModel;
import javax.swing.SwingConstants;
import javax.swing.table.AbstractTableModel;
import javax.swing.table.TableCellRenderer;
import javax.swing.table.TableColumn;
import javax.swing.table.TableRowSorter;
import org.ciranda.history.Status;
import org.jspecify.annotations.Nullable;

/** A table of records. It may hold only some of its rows; the others are blank. */
final class RecordTable<R> extends JTable {
    private final List<RecordColumn<R>> columns;
    private final RecordTableModel model = new RecordTableModel();
    private List<R> held = List.of();
    private int firstHeld;
    private int total;

    RecordTable(String name, List<RecordColumn<R>> columns) {
        this.columns = columns;
        setModel(model);
        Ui.named(this, name);
        Ui.letTabMoveFocus(this);
        setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
        getTableHeader().setReorderingAllowed(false);
        for (int i = 0; i < columns.size(); i++) {
            RecordColumn<R> column = columns.get(i);
            int alignment = column.type() == Long.class ? SwingConstants.RIGHT : SwingConstants.LEFT;
            TableColumn shown = getColumnModel().getColumn(i);
            shown.setPreferredWidth(Ui.px(column.width()));
            shown.setCellRenderer(new CellRenderer(column, alignment));
            shown.setHeaderRenderer((table, title, selected, focused, row, index) -> {
                JLabel label = (JLabel) getTableHeader()
                        .getDefaultRenderer()
                        .getTableCellRendererComponent(table, title, selected, focused, row, index);
                label.setHorizontalAlignment(alignment);
                return label;
            });
        }
    }

    /** Lets a click on a column's title sort by it. For a table that holds all its rows. */
    void sortByHeader() {
        TableRowSorter<RecordTableModel> sorter = new TableRowSorter<>(model);
        sorter.setSortsOnUpdates(true);
        setRowSorter(sorter);
    }

    void show(List<R> rows) {
        show(rows, 0, rows.size());
    }

    /** Shows some rows of many, without disturbing the selection or the scrolling. */
    void show(List<R> rows, int first, int of) {
        int before = total;
        held = rows;
        firstHeld = first;
        total = of;
        if (total > before) {
            model.fireTableRowsInserted(before, total - 1);
        } else if (total < before) {
            model.fireTableRowsDeleted(total, before - 1);
        }
        if (!rows.isEmpty()) {
            model.fireTableRowsUpdated(first, first + rows.size() - 1);
        }
        repaint();
    }

    Optional<R> selected() {
        return getSelectedRow() < 0 ? Optional.empty() : row(convertRowIndexToModel(getSelectedRow()));
    }

    private Optional<R> row(int index) {
        return index >= firstHeld && index < firstHeld + held.size()
                ? Optional.of(held.get(index - firstHeld))
                : Optional.empty();
    }

    private final class RecordTableModel extends AbstractTableModel {
        @Override
        public int getRowCount() {
            return total;
        }

        @Override
        public int getColumnCount() {
            return columns.size();
        }

        @Override
        public String getColumnName(int column) {
            return columns.get(column).title();
        }

        @Override
        public Class<?> getColumnClass(int column) {
            return columns.get(column).type();
        }

        @Override
        public @Nullable Object getValueAt(int row, int column) {
            return row(row).map(columns.get(column).value()).orElse(null);
        }
    }

    private static final class CellRenderer implements TableCellRenderer {
        private final RecordColumn<?> column;
        private final JLabel label = Ui.label("", "");
        private final PercentBar bar = new PercentBar(6);
        private final JPanel cell = Ui.padded(new JPanel(new BorderLayout()), 0, 8, 0, 8);

        CellRenderer(RecordColumn<?> column, int alignment) {
            this.column = column;
            label.setHorizontalAlignment(alignment);
            if (column.type() == Double.class) {
                label.setPreferredSize(Ui.size(54, 0));
                cell.add(label, BorderLayout.WEST);
                cell.add(bar);
            } else {
                cell.add(label);
            }
        }

        @Override
        public Component getTableCellRendererComponent(
                JTable table, @Nullable Object value, boolean selected, boolean focused, int row, int index) {
            cell.setBackground(selected ? table.getSelectionBackground() : table.getBackground());
            label.setForeground(colorOf(value).map(ThemeColor::toAwt).orElse(table.getForeground()));
            label.setText(value == null ? "" : column.format().apply(value));
            bar.show(value instanceof Double share ? share : 0);
            cell.getAccessibleContext().setAccessibleName(label.getText());
            return cell;
        }

        private static Optional<ThemeColor> colorOf(@Nullable Object value) {
            if (value instanceof Status status) {
                return Optional.of(ThemeColor.of(status));
            }
            return value instanceof ColoredText badge ? Optional.of(badge.color()) : Optional.empty();
        }
    }
}
