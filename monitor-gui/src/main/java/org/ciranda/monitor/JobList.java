package org.ciranda.monitor;

import java.awt.Component;
import java.awt.GridLayout;
import java.util.List;
import javax.swing.DefaultListModel;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.ListCellRenderer;
import javax.swing.ListSelectionModel;
import org.ciranda.history.JobSummary;

/** The jobs, newest first. The selection follows new jobs as long as it is on the newest. */
final class JobList extends JList<JobSummary> {
    private final DefaultListModel<JobSummary> jobs = new DefaultListModel<>();
    private boolean updating;

    JobList(Runnable onSelection) {
        setModel(jobs);
        Ui.named(this, "Jobs");
        setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
        setCellRenderer(new Card());
        setFixedCellWidth(1);
        setFixedCellHeight(Ui.px(88));
        addListSelectionListener(event -> {
            if (!updating) {
                onSelection.run();
            }
        });
    }

    void show(List<JobSummary> newest) {
        String kept = getSelectedIndex() > 0 ? getSelectedValue().id() : "";
        updating = true;
        jobs.clear();
        jobs.addAll(newest);
        setSelectedIndex(
                Math.max(0, newest.stream().map(JobSummary::id).toList().indexOf(kept)));
        updating = false;
    }

    private static final class Card extends JPanel implements ListCellRenderer<JobSummary> {
        private final JLabel name = Ui.heading("");
        private final JLabel status = Ui.label("", "font: -1");
        private final JLabel origin = Ui.label("", "font: -1");
        private final JLabel progress = Ui.label("", "font: -1");
        private final Meter meter = new Meter(4);

        Card() {
            super(new GridLayout(0, 1));
            Ui.padded(this, 8, 16, 8, 16);
            add(Ui.beside(name, status));
            add(origin);
            add(meter);
            add(progress);
        }

        @Override
        public Component getListCellRendererComponent(
                JList<? extends JobSummary> list, JobSummary job, int index, boolean selected, boolean focused) {
            setBackground(selected ? list.getSelectionBackground() : list.getBackground());
            name.setText(Formats.name(job));
            status.setText(job.status().toString());
            status.setForeground(Ink.of(job.status()).color());
            origin.setText(Formats.dotted(job.policy(), Formats.date(job.started())));
            origin.setForeground(Ink.MUTED.color());
            progress.setText(Formats.dotted(
                    (int) (job.progress() * 100) + "%",
                    Formats.length(job.elapsed()),
                    job.timeLeft().isPresent() ? Formats.timeLeft(job) + " left" : ""));
            progress.setForeground(Ink.MUTED.color());
            meter.show(job);
            getAccessibleContext()
                    .setAccessibleName(Formats.dotted(name.getText(), status.getText(), progress.getText()));
            return this;
        }
    }
}
