package org.ciranda.monitor;

import java.awt.BorderLayout;
import java.util.List;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JTextArea;
import org.ciranda.history.AttemptSummary;
import org.ciranda.history.JobSummary;
import org.ciranda.history.TaskSummary;

/** One task's attempts, and its error. */
final class TaskDetailPanel extends JPanel {
    private record AttemptsRequest(String job, long task) {}

    private final JLabel title = Ui.heading("");
    private final JTextArea error = Ui.named(new JTextArea(), "Error");
    private final JScrollPane errorScroller = Ui.scrolling(error);
    private final RecordTable<AttemptSummary> attempts = new RecordTable<>(
            "Attempts",
            List.of(
                    RecordColumn.text("Node", 100, attempt -> DisplayFormats.node(attempt.node())),
                    RecordColumn.status(AttemptSummary::status),
                    RecordColumn.duration("Queued at", attempt -> sinceStart(attempt.queued())),
                    RecordColumn.duration("Started at", attempt -> sinceStart(attempt.started())),
                    RecordColumn.duration(
                            "Took", attempt -> attempt.started() == 0 ? -1 : attempt.ended() - attempt.started()),
                    RecordColumn.text(
                            "Notes",
                            460,
                            attempt -> DisplayFormats.joinWithDots(
                                    attempt.copy() ? "copy" : "",
                                    attempt.stolenFrom().isEmpty()
                                            ? ""
                                            : "stolen from " + DisplayFormats.node(attempt.stolenFrom()),
                                    attempt.cause()))));
    private final Queries.Feed<AttemptsRequest, List<AttemptSummary>> feed;
    private long jobStarted;

    TaskDetailPanel(Queries queries) {
        super(new BorderLayout());
        feed = queries.feed((history, request) -> history.attempts(request.job, request.task), attempts::show);
        error.setEditable(false);
        Ui.letTabMoveFocus(error);
        Ui.styled(
                error,
                "font: $monospaced.font; margin: 8,8,8,8; inactiveBackground: " + ThemeColor.SIDEBAR.styleName());
        errorScroller.setPreferredSize(Ui.size(0, 100));
        add(Ui.above(Ui.padded(title, 8, 0, 0, 0), Ui.join(errorScroller, BorderLayout.SOUTH, Ui.scrolling(attempts))));
        setPreferredSize(Ui.size(0, 240));
        clear();
    }

    void show(JobSummary job, TaskSummary task) {
        jobStarted = job.started();
        title.setText("Attempts of task " + DisplayFormats.count(task.index()));
        if (!error.getText().equals(task.error())) {
            error.setText(task.error());
            error.setCaretPosition(0);
        }
        errorScroller.setVisible(!task.error().isEmpty());
        getComponent(0).setVisible(true);
        revalidate();
        feed.request(new AttemptsRequest(job.id(), task.index()), job);
    }

    void clear() {
        getComponent(0).setVisible(false);
    }

    private long sinceStart(long time) {
        return time == 0 ? -1 : Math.max(0, time - jobStarted);
    }
}
