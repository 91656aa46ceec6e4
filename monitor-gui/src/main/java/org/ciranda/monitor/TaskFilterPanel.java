package org.ciranda.monitor;

import com.formdev.flatlaf.FlatClientProperties;
import java.awt.BorderLayout;
import java.util.List;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JPanel;
import javax.swing.JTextField;
import org.ciranda.history.Status;
import org.ciranda.history.TaskQuery;

/** The fields that choose and sort a job's tasks. */
final class TaskFilterPanel extends JPanel {
    private static final String ANY = "any";

    private final JComboBox<Object> status = Ui.named(
            new JComboBox<>(new Object[] {
                ANY, Status.DONE, Status.RUNNING, Status.WAITING, Status.FAILED, Status.CANCELLED, Status.UNRECORDED
            }),
            "Show");
    private final JTextField text = Ui.named(new JTextField(13), "Find");
    private final List<TaskQuery.Order> sortKeys;
    private final JComboBox<String> order;
    private final JCheckBox descending = new JCheckBox("Descending");

    TaskFilterPanel(List<String> columns, List<TaskQuery.Order> sortKeys, Runnable onChange) {
        super(new BorderLayout());
        this.sortKeys = sortKeys;
        order = Ui.named(new JComboBox<>(columns.toArray(String[]::new)), "Sort by");
        text.putClientProperty(FlatClientProperties.PLACEHOLDER_TEXT, "node or error");
        text.putClientProperty(FlatClientProperties.TEXT_FIELD_SHOW_CLEAR_BUTTON, true);
        descending.setMnemonic('D');
        add(Ui.row(
                Ui.labelFor("Show", 'S', status),
                status,
                Ui.labelFor("Find", 'N', text),
                text,
                Ui.labelFor("Sort by", 'B', order),
                order,
                descending));
        status.addActionListener(event -> onChange.run());
        order.addActionListener(event -> onChange.run());
        descending.addItemListener(event -> onChange.run());
        text.addCaretListener(event -> onChange.run());
    }

    /** Sorts by a column, or turns the order round if it already does. */
    void sortBy(int column) {
        descending.setSelected(column == order.getSelectedIndex() && !descending.isSelected());
        order.setSelectedIndex(column);
    }

    TaskQuery query() {
        return new TaskQuery(
                status.getSelectedItem() instanceof Status chosen ? chosen : null,
                text.getText().strip(),
                sortKeys.get(order.getSelectedIndex()),
                descending.isSelected());
    }
}
