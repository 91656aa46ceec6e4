package org.ciranda.monitor;

import java.awt.BorderLayout;
import java.util.List;
import javax.swing.JPanel;
import org.ciranda.history.History;
import org.ciranda.history.JobSummary;
import org.ciranda.history.NodeSummary;

/** A job's timeline, its nodes and their ring. */
final class OverviewPanel extends JobPanel {
    private final RecordTable<NodeSummary> table = new RecordTable<>(
            "Nodes",
            List.of(
                    RecordColumn.text("Node", 105, node -> DisplayFormats.node(node.id())),
                    RecordColumn.text("Address", 150, node -> node.address() + (node.left() ? " (left)" : "")),
                    RecordColumn.count("Slots", 60, node -> (long) node.slots()),
                    RecordColumn.count("Ran", 80, NodeSummary::ran),
                    RecordColumn.count("Stole", 75, NodeSummary::stole),
                    RecordColumn.count("Wasted", 75, NodeSummary::wasted),
                    RecordColumn.share("Utilisation", NodeSummary::utilisation)));
    private final RingView ring = new RingView();
    private final TimelineView timeline;
    private final Queries.Feed<String, List<NodeSummary>> nodes;

    OverviewPanel(Queries queries) {
        super("Overview");
        timeline = new TimelineView(queries);
        nodes = queries.feed(History::nodes, this::showNodes);
        table.sortByHeader();
        table.getSelectionModel()
                .addListSelectionListener(event ->
                        ring.highlight(table.selected().map(NodeSummary::id).orElse("")));

        JPanel below =
                Ui.beside(Ui.above(Ui.heading("Nodes"), Ui.scrolling(table)), Ui.above(Ui.heading("Ring"), ring));
        below.setPreferredSize(Ui.size(0, 270));
        JPanel above = Ui.above(Ui.beside(Ui.heading("Timeline"), TimelineView.legend()), Ui.scrolling(timeline));
        add(Ui.join(below, BorderLayout.SOUTH, above));
    }

    @Override
    void show(JobSummary job, List<JobSummary> all) {
        nodes.request(job.id(), job);
        timeline.show(job, job.elapsed());
    }

    private void showNodes(List<NodeSummary> summaries) {
        table.show(summaries);
        ring.show(summaries);
        timeline.showNodes(summaries);
    }
}
