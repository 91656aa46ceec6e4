package org.ciranda.monitor;

import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.awt.event.MouseEvent;
import java.awt.geom.Arc2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.swing.ToolTipManager;
import javax.swing.UIManager;
import org.ciranda.history.NodeSummary;
import org.jspecify.annotations.Nullable;

/** The ring. A node's arc is the keys that it owns, and the arc is as thick as the node was busy. */
final class RingView extends CustomPaintedPanel {
    private record NodeArc(NodeSummary node, double from, double share) {}

    private List<NodeArc> arcs = List.of();
    private String highlighted = "";

    RingView() {
        Ui.named(this, "Ring");
        setPreferredSize(Ui.size(320, 0));
        ToolTipManager.sharedInstance().registerComponent(this);
    }

    void show(List<NodeSummary> inRingOrder) {
        List<NodeSummary> nodes = inRingOrder.stream().allMatch(NodeSummary::left)
                ? inRingOrder
                : inRingOrder.stream().filter(node -> !node.left()).toList();
        arcs = IntStream.range(0, nodes.size())
                .mapToObj(i -> {
                    double from = i == 0 ? angleOf(nodes.get(nodes.size() - 1)) - 1 : angleOf(nodes.get(i - 1));
                    return new NodeArc(nodes.get(i), from, angleOf(nodes.get(i)) - from);
                })
                .toList();
        repaint();
    }

    void highlight(String node) {
        highlighted = node;
        repaint();
    }

    /** Returns the node's place on the ring, in turns clockwise from the top. */
    private static double angleOf(NodeSummary node) {
        return Long.parseLong(DisplayFormats.node(node.id()), 16) / 0x1p32;
    }

    @Override
    void draw(Graphics2D g) {
        double outer = Math.min(getWidth() / 2.0 - Ui.px(72), getHeight() / 2.0 - Ui.px(22));
        double inner = outer * 0.62;
        g.translate(getWidth() / 2.0, getHeight() / 2.0);
        List<Rectangle2D> labels = new ArrayList<>();
        for (NodeArc arc : arcs) {
            drawArc(g, ThemeColor.TRACK, arc, inner, outer);
            drawArc(
                    g,
                    arc.node.id().equals(highlighted) ? ThemeColor.RUNNING : ThemeColor.DONE,
                    arc,
                    inner,
                    inner + (outer - inner) * arc.node.utilisation());
            drawLabel(g, arc, outer + Ui.px(8), labels);
        }
        g.setColor(ThemeColor.MUTED.toAwt());
        text(g, arcs.size() == 1 ? "node" : "nodes", 0, Ui.px(12), 0.5);
        g.setColor(getForeground());
        g.setFont(UIManager.getFont("h2.font"));
        text(g, DisplayFormats.count(arcs.size()), 0, -Ui.px(7), 0.5);
    }

    private static void drawArc(Graphics2D g, ThemeColor color, NodeArc arc, double inner, double outer) {
        double gap = Math.min(0.005, arc.share / 3);
        double radius = (inner + outer) / 2;
        g.setColor(color.toAwt());
        g.setStroke(new BasicStroke((float) Math.max(0, outer - inner), BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL));
        g.draw(new Arc2D.Double(
                -radius,
                -radius,
                2 * radius,
                2 * radius,
                90 - 360 * (arc.from + gap),
                -360 * (arc.share - gap),
                Arc2D.OPEN));
    }

    /** Names an arc, unless another's name is in the way. */
    private void drawLabel(Graphics2D g, NodeArc arc, double radius, List<Rectangle2D> taken) {
        double angle = 2 * Math.PI * (arc.from + arc.share / 2);
        String name = DisplayFormats.node(arc.node.id());
        double width = g.getFontMetrics().stringWidth(name);
        double height = g.getFontMetrics().getAscent();
        double x = Math.sin(angle) * radius + Math.max(-1, Math.min(1, 2 * Math.sin(angle))) * width / 2;
        double y = -Math.cos(angle) * (radius + height / 2);
        Rectangle2D box = new Rectangle2D.Double(x - width / 2, y - height / 2, width, height);
        if (taken.stream().noneMatch(box::intersects)) {
            taken.add(box);
            g.setColor(ThemeColor.MUTED.toAwt());
            text(g, name, x, y, 0.5);
        }
    }

    @Override
    public @Nullable String getToolTipText(MouseEvent event) {
        double turns = Math.atan2(event.getX() - getWidth() / 2.0, getHeight() / 2.0 - event.getY()) / (2 * Math.PI);
        return arcs.stream()
                .filter(arc -> (turns - arc.from + 2) % 1 < arc.share)
                .findFirst()
                .map(arc -> "Node " + DisplayFormats.node(arc.node.id()) + "\nowns " + DisplayFormats.percent(arc.share)
                        + " of the ring\n" + DisplayFormats.percent(arc.node.utilisation()) + " busy\n"
                        + arc.node.running()
                        + " running, " + arc.node.queued() + " queued")
                .orElse(null);
    }
}
