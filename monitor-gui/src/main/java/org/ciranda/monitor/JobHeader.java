package org.ciranda.monitor;

import java.awt.BorderLayout;
import java.util.concurrent.TimeUnit;
import javax.swing.JLabel;
import javax.swing.JPanel;
import org.ciranda.history.JobSummary;
import org.ciranda.history.Status;

/** A job's name, progress and main figures. */
final class JobHeader extends JPanel {
    private static final long LONG_SILENCE = TimeUnit.MINUTES.toMicros(1);

    private final JLabel name = Ui.named(Ui.label("", "font: bold +8"), "Job");
    private final JLabel status = Ui.named(Ui.heading(""), "State");
    private final JLabel about = Ui.muted("");
    private final PercentBar bar = new PercentBar(8);
    private final KeyFiguresPanel figures =
            new KeyFiguresPanel("Tasks", "Done", "Failed", "Running", "Waiting", "Elapsed", "Time left");

    JobHeader() {
        super(new BorderLayout());
        add(Ui.above(Ui.above(Ui.beside(name, status), about), Ui.above(bar, figures)));
    }

    void show(JobSummary job) {
        name.setText(DisplayFormats.name(job));
        status.setText(job.status().toString());
        Ui.styled(
                status, "font: bold; foreground: " + ThemeColor.of(job.status()).styleName());
        about.setText(DisplayFormats.joinWithDots(
                job.id(),
                job.policy().isEmpty() ? "" : "policy " + job.policy(),
                job.keeper().isEmpty() ? "" : "keeper " + DisplayFormats.node(job.keeper()),
                "started " + DisplayFormats.date(job.started()),
                job.silence() > LONG_SILENCE ? "no news for " + DisplayFormats.duration(job.silence()) : "",
                job.cause()));
        bar.show(job);
        long waiting = job.status() == Status.RUNNING ? job.tasks() - job.done() - job.failed() - job.running() : 0;
        figures.show(
                DisplayFormats.count(job.tasks()) + (job.allAdded() ? "" : "+"),
                DisplayFormats.count(job.done()),
                DisplayFormats.count(job.failed()),
                DisplayFormats.count(job.running()),
                DisplayFormats.count(waiting),
                DisplayFormats.duration(job.elapsed()),
                DisplayFormats.timeLeft(job));
    }
}
