package org.ciranda.monitor;

import java.awt.BorderLayout;
import java.awt.Point;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.List;
import javax.swing.JLabel;
import javax.swing.JScrollPane;
import org.ciranda.history.JobSummary;
import org.ciranda.history.Status;
import org.ciranda.history.TaskPage;
import org.ciranda.history.TaskQuery;
import org.ciranda.history.TaskQuery.Order;
import org.ciranda.history.TaskSummary;
import org.jspecify.annotations.Nullable;

/** A job's tasks. The database sorts and filters them, and only the rows near those in sight are held. */
final class TasksPanel extends JobPanel {
    private static final int PAGE = 200;
    /** Swing measures a table's height in an int. */
    private static final int MAX_ROWS = 20_000_000;

    private record PageRequest(String job, TaskQuery query, int first) {}

    private final List<RecordColumn<TaskSummary>> columns = List.of(
            RecordColumn.count("Task", 90, TaskSummary::index),
            RecordColumn.status(TaskSummary::status),
            RecordColumn.text("Node", 100, task -> DisplayFormats.node(task.node())),
            RecordColumn.duration("Took", task -> task.took() == 0 && task.status() != Status.DONE ? -1 : task.took()),
            RecordColumn.count("Attempts", 90, task -> (long) task.attempts()),
            RecordColumn.text("Error", 460, task -> DisplayFormats.firstLine(task.error())));
    private final RecordTable<TaskSummary> table = new RecordTable<>("Task table", columns);
    private final JScrollPane scroller = Ui.scrolling(table);
    private final TaskFilterPanel filter = new TaskFilterPanel(
            columns.stream().map(RecordColumn::title).toList(),
            List.of(Order.INDEX, Order.STATUS, Order.NODE, Order.TOOK, Order.ATTEMPTS, Order.ERROR),
            this::ask);
    private final JLabel matches = Ui.named(Ui.muted(""), "Matches");
    private final TaskDetailPanel detail;
    private final Queries.Feed<PageRequest, TaskPage> feed;
    private PageRequest request = new PageRequest("", TaskQuery.ALL, 0);
    private @Nullable JobSummary job;

    TasksPanel(Queries queries) {
        super("Tasks");
        detail = new TaskDetailPanel(queries);
        feed = queries.feed((history, q) -> history.tasks(q.job, q.query, q.first, 3 * PAGE), this::showPage);
        scroller.getViewport().addChangeListener(event -> ask());
        table.getSelectionModel().addListSelectionListener(event -> showDetail());
        table.getTableHeader().addMouseListener(new MouseAdapter() {
            @Override
            public void mouseClicked(MouseEvent event) {
                int column = table.columnAtPoint(event.getPoint());
                if (column >= 0) {
                    filter.sortBy(column);
                }
            }
        });
        add(Ui.join(detail, BorderLayout.SOUTH, Ui.above(Ui.beside(filter, matches), scroller)));
    }

    @Override
    void show(JobSummary next, List<JobSummary> all) {
        job = next;
        ask();
        showDetail();
    }

    private void ask() {
        if (job == null) {
            return;
        }
        if (!request.job.equals(job.id()) || !request.query.equals(filter.query())) {
            request = new PageRequest(job.id(), filter.query(), 0);
            table.show(List.of());
            scroller.getViewport().setViewPosition(new Point());
        }
        int top = scroller.getViewport().getViewPosition().y / table.getRowHeight();
        request = new PageRequest(request.job, request.query, Math.max(0, top / PAGE - 1) * PAGE);
        feed.request(request, job);
    }

    private void showPage(TaskPage page) {
        int rows = (int) Math.min(MAX_ROWS, page.total());
        table.show(
                page.tasks().stream().limit(Math.max(0, rows - request.first)).toList(), request.first, rows);
        matches.setText((rows < page.total() ? "the first " + DisplayFormats.count(rows) + " of " : "")
                + DisplayFormats.count(page.total())
                + (page.total() == 1 ? " task" : " tasks"));
        if (rows > 0 && table.getSelectedRow() < 0) {
            table.setRowSelectionInterval(0, 0);
        }
        showDetail();
    }

    private void showDetail() {
        if (job != null && table.selected().isPresent()) {
            detail.show(job, table.selected().get());
        } else if (table.getSelectedRow() < 0) {
            detail.clear();
        }
    }
}
