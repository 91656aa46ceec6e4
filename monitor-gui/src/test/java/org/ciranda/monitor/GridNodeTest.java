package org.ciranda.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.ciranda.history.NodeStatus;
import org.junit.jupiter.api.Test;

class GridNodeTest {
    private static final long NOW = TimeUnit.HOURS.toMicros(1);
    private static final NodeStatus.Report REPORT = new NodeStatus.Report(NOW, 1, 0, 0, 0, 0, 0, 0, "", "", List.of());

    @Test
    void aNodeThatNeverReportedIsAbsentOnlyIfOthersOfItsSiteReport() {
        NodeStatus killed = node("killed", "lab", 0, null);
        NodeStatus guest = node("guest", "other", 0, null);

        assertThat(present(killed, guest)).containsExactly("killed", "guest");
        assertThat(present(killed, guest, node("new", "lab", NOW, null), node("live", "lab", NOW, REPORT)))
                .containsExactly("guest", "new", "live");
    }

    private static NodeStatus node(String name, String site, long heard, NodeStatus.Report report) {
        return new NodeStatus(name, name, site, "", 1, 0, heard, false, report);
    }

    private static List<String> present(NodeStatus... nodes) {
        return GridNode.of(List.of(nodes), NOW).stream()
                .filter(GridNode::isPresent)
                .map(GridNode::name)
                .toList();
    }
}
