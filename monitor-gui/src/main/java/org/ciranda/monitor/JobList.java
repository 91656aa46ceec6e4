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
        setCellRenderer(new JobCellRenderer());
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

    private static final class JobCellRenderer extends JPanel implements ListCellRenderer<JobSummary> {
        private final JLabel name = Ui.heading("");
        private final JLabel status = Ui.label("", "font: -1");
        private final JLabel origin = Ui.label("", "font: -1");
        private final JLabel progress = Ui.label("", "font: -1");
        private final PercentBar bar = new PercentBar(4);

        JobCellRenderer() {
            super(new GridLayout(0, 1));
            Ui.padded(this, 8, 16, 8, 16);
            add(Ui.beside(name, status));
            add(origin);
            add(bar);
            add(progress);
        }

        @Override
        public Component getListCellRendererComponent(
                JList<? extends JobSummary> list, JobSummary job, int index, boolean selected, boolean focused) {
            setBackground(selected ? list.getSelectionBackground() : list.getBackground());
            name.setText(DisplayFormats.name(job));
            status.setText(job.status().toString());
            status.setForeground(ThemeColor.of(job.status()).toAwt());
            origin.setText(DisplayFormats.joinWithDots(job.policy(), DisplayFormats.date(job.started())));
            origin.setForeground(ThemeColor.MUTED.toAwt());
            progress.setText(DisplayFormats.joinWithDots(
                    (int) (job.progress() * 100) + "%",
                    DisplayFormats.duration(job.elapsed()),
                    job.timeLeft().isPresent() ? DisplayFormats.timeLeft(job) + " left" : ""));
            progress.setForeground(ThemeColor.MUTED.toAwt());
            bar.show(job);
            getAccessibleContext()
                    .setAccessibleName(
                            DisplayFormats.joinWithDots(name.getText(), status.getText(), progress.getText()));
            return this;
        }
    }
}
