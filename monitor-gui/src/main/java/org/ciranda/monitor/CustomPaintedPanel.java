package org.ciranda.monitor;

import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import javax.swing.JPanel;
import javax.swing.UIManager;

/** The base of the components that draw themselves. It sets up antialiasing and a small font. */
abstract class CustomPaintedPanel extends JPanel {
    abstract void draw(Graphics2D g);

    @Override
    protected final void paintComponent(Graphics graphics) {
        super.paintComponent(graphics);
        Graphics2D g = (Graphics2D) graphics.create();
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        g.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        g.setFont(UIManager.getFont("medium.font"));
        draw(g);
        g.dispose();
    }

    /** Draws text with its middle at a height, and a share of its width to the left of {@code x}. */
    static void text(Graphics2D g, String text, double x, double y, double shareLeft) {
        double left = x - g.getFontMetrics().stringWidth(text) * shareLeft;
        g.drawString(text, (int) left, (int) (y + g.getFontMetrics().getAscent() * 0.38));
    }
}
