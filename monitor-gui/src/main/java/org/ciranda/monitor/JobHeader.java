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
    private final Meter meter = new Meter(8);
    private final Figures figures =
            new Figures("Tasks", "Done", "Failed", "Running", "Waiting", "Elapsed", "Time left");

    JobHeader() {
        super(new BorderLayout());
        add(Ui.above(Ui.above(Ui.beside(name, status), about), Ui.above(meter, figures)));
    }

    void show(JobSummary job) {
        name.setText(Formats.name(job));
        status.setText(job.status().toString());
        Ui.styled(status, "font: bold; foreground: " + Ink.of(job.status()).inStyle());
        about.setText(Formats.dotted(
                job.id(),
                job.policy().isEmpty() ? "" : "policy " + job.policy(),
                job.keeper().isEmpty() ? "" : "keeper " + Formats.node(job.keeper()),
                "started " + Formats.date(job.started()),
                job.silence() > LONG_SILENCE ? "no news for " + Formats.length(job.silence()) : "",
                job.cause()));
        meter.show(job);
        long waiting = job.status() == Status.RUNNING ? job.tasks() - job.done() - job.failed() - job.running() : 0;
        figures.show(
                Formats.count(job.tasks()) + (job.allAdded() ? "" : "+"),
                Formats.count(job.done()),
                Formats.count(job.failed()),
                Formats.count(job.running()),
                Formats.count(waiting),
                Formats.length(job.elapsed()),
                Formats.timeLeft(job));
    }
}
