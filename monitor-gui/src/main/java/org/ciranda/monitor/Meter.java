package org.ciranda.monitor;

import java.awt.Graphics2D;
import java.awt.geom.RoundRectangle2D;
import org.ciranda.history.JobSummary;

/** A thin bar that is filled to a share, the end of which may be red. */
final class Meter extends Drawing {
    private double filled;
    private double failed;
    private Ink ink = Ink.DONE;

    Meter(int height) {
        setOpaque(false);
        setPreferredSize(Ui.size(40, height));
    }

    void show(JobSummary job) {
        filled = job.progress();
        failed = job.failed() / (double) Math.max(1, job.tasks());
        ink = Ink.of(job.status());
        repaint();
    }

    void show(double share) {
        filled = share;
        repaint();
    }

    @Override
    void draw(Graphics2D g) {
        bar(g, Ink.TRACK, 1);
        bar(g, failed > 0 ? Ink.FAILED : ink, filled);
        bar(g, ink, filled - failed);
    }

    private void bar(Graphics2D g, Ink color, double share) {
        double height = Math.min(getHeight(), getPreferredSize().height);
        g.setColor(color.color());
        g.fill(new RoundRectangle2D.Double(0, (getHeight() - height) / 2, getWidth() * share, height, height, height));
    }
}
