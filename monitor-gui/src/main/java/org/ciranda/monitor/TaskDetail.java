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
final class TaskDetail extends JPanel {
    private record Question(String job, long task) {}

    private final JLabel title = Ui.heading("");
    private final JTextArea error = Ui.named(new JTextArea(), "Error");
    private final JScrollPane errorScroller = Ui.scrolling(error);
    private final Table<AttemptSummary> attempts = new Table<>(
            "Attempts",
            List.of(
                    Column.text("Node", 100, attempt -> Formats.node(attempt.node())),
                    Column.status(AttemptSummary::status),
                    Column.length("Queued at", attempt -> sinceStart(attempt.queued())),
                    Column.length("Started at", attempt -> sinceStart(attempt.started())),
                    Column.length("Took", attempt -> attempt.started() == 0 ? -1 : attempt.ended() - attempt.started()),
                    Column.text(
                            "Notes",
                            460,
                            attempt -> Formats.dotted(
                                    attempt.copy() ? "copy" : "",
                                    attempt.stolenFrom().isEmpty()
                                            ? ""
                                            : "stolen from " + Formats.node(attempt.stolenFrom()),
                                    attempt.cause()))));
    private final Queries.Feed<Question, List<AttemptSummary>> feed;
    private long jobStarted;

    TaskDetail(Queries queries) {
        super(new BorderLayout());
        feed = queries.feed((history, question) -> history.attempts(question.job, question.task), attempts::show);
        error.setEditable(false);
        Ui.tabLeaves(error);
        Ui.styled(error, "font: $monospaced.font; margin: 8,8,8,8; inactiveBackground: " + Ink.SIDEBAR.inStyle());
        errorScroller.setPreferredSize(Ui.size(0, 100));
        add(Ui.above(Ui.padded(title, 8, 0, 0, 0), Ui.join(errorScroller, BorderLayout.SOUTH, Ui.scrolling(attempts))));
        setPreferredSize(Ui.size(0, 240));
        clear();
    }

    void show(JobSummary job, TaskSummary task) {
        jobStarted = job.started();
        title.setText("Attempts of task " + Formats.count(task.index()));
        if (!error.getText().equals(task.error())) {
            error.setText(task.error());
            error.setCaretPosition(0);
        }
        errorScroller.setVisible(!task.error().isEmpty());
        getComponent(0).setVisible(true);
        revalidate();
        feed.ask(new Question(job.id(), task.index()), job);
    }

    void clear() {
        getComponent(0).setVisible(false);
    }

    private long sinceStart(long time) {
        return time == 0 ? -1 : Math.max(0, time - jobStarted);
    }
}
