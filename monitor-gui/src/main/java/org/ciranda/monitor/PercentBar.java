package org.ciranda.monitor;

import java.awt.Graphics2D;
import java.awt.geom.RoundRectangle2D;
import org.ciranda.history.JobSummary;

/** A thin bar that is filled to a percentage. The share of failed tasks is red. */
final class PercentBar extends CustomPaintedPanel {
    private double filled;
    private double failed;
    private ThemeColor color = ThemeColor.DONE;

    PercentBar(int height) {
        setOpaque(false);
        setPreferredSize(Ui.size(40, height));
    }

    void show(JobSummary job) {
        filled = job.progress();
        failed = job.failed() / (double) Math.max(1, job.tasks());
        color = ThemeColor.of(job.status());
        repaint();
    }

    void show(double share) {
        filled = share;
        repaint();
    }

    @Override
    void draw(Graphics2D g) {
        fillBar(g, ThemeColor.TRACK, 1);
        fillBar(g, failed > 0 ? ThemeColor.FAILED : color, filled);
        fillBar(g, color, filled - failed);
    }

    private void fillBar(Graphics2D g, ThemeColor color, double share) {
        double height = Math.min(getHeight(), getPreferredSize().height);
        g.setColor(color.toAwt());
        g.fill(new RoundRectangle2D.Double(0, (getHeight() - height) / 2, getWidth() * share, height, height, height));
    }
}
