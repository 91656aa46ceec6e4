package org.ciranda.monitor;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.ciranda.history.NodeStatus;
import org.ciranda.history.NodeStatus.Report;

/**
 * One of the grid's nodes, as the window describes it.
 *
 * @param silence for how long the history has heard nothing of it
 * @param watched whether its site's nodes are making reports, so that it would make one too
 */
record GridNode(NodeStatus status, long silence, boolean watched) {
    /** Reports come every few seconds while anybody watches the grid. An older one says nothing of the present. */
    private static final long REPORT_OUTDATED_AFTER = TimeUnit.MINUTES.toMicros(1);

    static List<GridNode> of(List<NodeStatus> nodes, long now) {
        Set<String> watched = nodes.stream()
                .filter(node -> node.report() != null && now - node.heard() < REPORT_OUTDATED_AFTER)
                .map(NodeStatus::site)
                .collect(toSet());
        return nodes.stream()
                .map(node -> new GridNode(node, now - node.heard(), watched.contains(node.site())))
                .toList();
    }

    String id() {
        return status.id();
    }

    String name() {
        return status.name();
    }

    /** A node that nobody asks for reports counts as present until it is known to have left. */
    boolean isPresent() {
        return !status.left() && ((status.report() == null && !watched) || silence < REPORT_OUTDATED_AFTER);
    }

    /** What it is doing now, if that is known. */
    Optional<Report> report() {
        return Optional.ofNullable(status.report()).filter(report -> isPresent());
    }

    int busy() {
        return report().map(Report::busy).orElse(0);
    }

    double load() {
        return Math.min(1, (double) busy() / Math.max(1, status.slots()));
    }

    boolean standsBack() {
        return report().filter(report -> !report.standingBack().isEmpty()).isPresent();
    }

    /** The ids of the nodes that it routes through, as last reported. */
    List<String> fingers() {
        return status.report() == null ? List.of() : status.report().neighbours();
    }

    ColoredText state() {
        if (status.left()) {
            return new ColoredText("left " + DisplayFormats.date(status.heard()), ThemeColor.MUTED);
        } else if (report().isEmpty()) {
            return new ColoredText("last seen " + DisplayFormats.date(status.heard()), ThemeColor.MUTED);
        } else if (standsBack()) {
            return new ColoredText("standing back: " + report().orElseThrow().standingBack(), ThemeColor.TEXT);
        }
        return busy() > 0 ? new ColoredText("running", ThemeColor.RUNNING) : new ColoredText("idle", ThemeColor.MUTED);
    }
}
