package org.ciranda.monitor;

import java.awt.Dimension;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.event.MouseEvent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import javax.swing.JPanel;
import javax.swing.Scrollable;
import javax.swing.ToolTipManager;
import javax.swing.UIManager;
import org.ciranda.history.History;
import org.ciranda.history.JobSummary;
import org.ciranda.history.NodeSummary;
import org.ciranda.history.Timeline;
import org.jspecify.annotations.Nullable;

/** A job's attempts over time, in a lane for each node. */
final class TimelineView extends CustomPaintedPanel implements Scrollable {
    /** A stretch of a job. A length of 0 means all of it, so that the request stays the same while the job grows. */
    private record TimelineRequest(String job, long from, long length) {}

    private final Queries.Feed<TimelineRequest, Timeline> feed;
    private final Map<String, Integer> lanes = new LinkedHashMap<>();
    private Map<String, Integer> slots = Map.of();
    private Timeline timeline = Timeline.EMPTY;
    private List<TimelineBar> bars = List.of();
    private TimelineZoom zoom = TimelineZoom.all(0);
    private @Nullable JobSummary job;

    TimelineView(Queries queries) {
        feed = queries.feed(TimelineView::read, this::showTimeline);
        Ui.named(this, "Timeline");
        ToolTipManager.sharedInstance().registerComponent(this);
        TimelineControls.install(this);
    }

    private static Timeline read(History history, TimelineRequest request) {
        return history.job(request.job)
                .map(job -> {
                    long from = job.started() + request.from;
                    return history.timeline(
                            job.id(), from, from + (request.length == 0 ? job.elapsed() : request.length));
                })
                .orElse(Timeline.EMPTY);
    }

    static JPanel legend() {
        JPanel legend = Ui.row(Ui.label(
                "Scroll or press + and − to zoom    ", "font: -1; foreground: " + ThemeColor.MUTED.styleName()));
        for (ThemeColor color : List.of(
                ThemeColor.DONE,
                ThemeColor.RUNNING,
                ThemeColor.STOLEN,
                ThemeColor.PAUSED,
                ThemeColor.MOVED,
                ThemeColor.CANCELLED,
                ThemeColor.FAILED)) {
            legend.add(Ui.label("■", "foreground: " + color.styleName()));
            legend.add(Ui.label(color.name().toLowerCase(Locale.ROOT), "font: -1"));
        }
        return legend;
    }

    /** Shows a job on an axis of some length, which is longer than the job when it stands beside a slower one. */
    void show(JobSummary next, long axis) {
        boolean same = job != null && job.id().equals(next.id());
        job = next;
        if (!same) {
            showTimeline(Timeline.EMPTY);
        }
        zoomTo(same ? zoom.within(axis) : TimelineZoom.all(axis));
    }

    void showNodes(List<NodeSummary> nodes) {
        lanes.clear();
        nodes.forEach(node -> lanes.put(node.id(), lanes.size()));
        slots = nodes.stream().collect(Collectors.toMap(NodeSummary::id, NodeSummary::slots));
        showTimeline(timeline);
        revalidate();
    }

    private void showTimeline(Timeline next) {
        timeline = next;
        bars = TimelineBar.of(timeline, slots);
        repaint();
    }

    TimelineZoom zoom() {
        return zoom;
    }

    void zoomTo(TimelineZoom next) {
        zoom = next;
        if (job != null) {
            feed.request(new TimelineRequest(job.id(), zoom.from(), zoom.isAll() ? 0 : zoom.length()), job);
        }
        repaint();
    }

    /** Where the lanes are, between the nodes' names and under the axis. */
    Rectangle plot() {
        int height = Math.min(getHeight() - Ui.px(24), lanes.size() * Ui.px(72));
        return new Rectangle(Ui.px(76), Ui.px(22), Math.max(1, getWidth() - Ui.px(78)), height);
    }

    @Override
    void draw(Graphics2D g) {
        Rectangle plot = plot();
        long step = zoom.step(plot.width / Ui.px(90));
        for (long time = (zoom.from() + step - 1) / step * step; time <= zoom.from() + zoom.length(); time += step) {
            int x = (int) x(plot, time);
            g.setColor(ThemeColor.LINE.toAwt());
            g.drawLine(x, plot.y - Ui.px(3), x, plot.y + plot.height);
            g.setColor(ThemeColor.MUTED.toAwt());
            text(g, DisplayFormats.offset(time, step, zoom.whole()), x, Ui.px(9), x > getWidth() - Ui.px(30) ? 1 : 0.5);
        }
        lanes.forEach((node, lane) ->
                text(g, DisplayFormats.node(node), 0, plot.y + (lane + 0.5) * plot.height / lanes.size(), 0));
        if (hasFocus()) {
            g.setColor(UIManager.getColor("Component.focusedBorderColor"));
            g.drawRect(plot.x - 1, plot.y - 1, plot.width + 1, plot.height + 1);
        }
        g.clip(plot);
        // Slices must meet without a seam.
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_OFF);
        for (TimelineBar bar : bars) {
            g.setColor(bar.color().toAwt());
            g.fill(box(plot, bar));
        }
    }

    private double x(Rectangle plot, long sinceStart) {
        double share = (double) (sinceStart - zoom.from()) / zoom.length();
        return plot.x + Math.max(-1, Math.min(2, share)) * plot.width;
    }

    private Rectangle box(Rectangle plot, TimelineBar bar) {
        Integer lane = lanes.get(bar.node());
        if (lane == null || job == null) {
            return new Rectangle();
        }
        double pitch = (double) plot.height / lanes.size();
        double height = pitch * 0.8;
        int laneTop = (int) (plot.y + (lane + 0.1) * pitch);
        int top = laneTop + (int) Math.round(bar.top() * height);
        int bottom = laneTop + (int) Math.round((bar.top() + bar.height()) * height);
        int left = (int) x(plot, bar.from() - job.started());
        int right = (int) x(plot, Math.min(bar.to() - job.started(), job.elapsed()));
        int gap = timeline.slices().isEmpty() ? 1 : 0;
        return new Rectangle(
                left, top, Math.max(1, right - left - (right - left > 4 ? gap : 0)), Math.max(1, bottom - top - gap));
    }

    @Override
    public @Nullable String getToolTipText(MouseEvent event) {
        Rectangle plot = plot();
        return bars.stream()
                .filter(bar -> box(plot, bar).contains(event.getPoint()))
                .reduce((under, over) -> over)
                .map(bar -> bar.tooltip().get())
                .orElse(null);
    }

    @Override
    public Dimension getPreferredSize() {
        return Ui.size(200, 24 + 16 * lanes.size());
    }

    @Override
    public Dimension getPreferredScrollableViewportSize() {
        return getPreferredSize();
    }

    @Override
    public int getScrollableUnitIncrement(Rectangle visible, int orientation, int direction) {
        return Ui.px(16);
    }

    @Override
    public int getScrollableBlockIncrement(Rectangle visible, int orientation, int direction) {
        return visible.height;
    }

    @Override
    public boolean getScrollableTracksViewportWidth() {
        return true;
    }

    @Override
    public boolean getScrollableTracksViewportHeight() {
        return getParent().getHeight() >= getPreferredSize().height;
    }
}
