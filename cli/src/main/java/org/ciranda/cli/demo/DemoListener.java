package org.ciranda.cli.demo;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.event.Event;
import org.ciranda.event.Event.NodeJoined;
import org.ciranda.event.Event.NodeLeft;
import org.ciranda.event.GridListener;

/** Passes on the events of a demo's client, and at its end says that the nodes have left. They are killed, so they cannot. */
final class DemoListener implements GridListener {
    private final GridListener history;
    private final Map<String, NodeJoined> present = new HashMap<>();

    DemoListener(GridListener history) {
        this.history = history;
    }

    @Override
    public void onEvents(List<Event> events) {
        for (Event event : events) {
            if (event instanceof NodeJoined joined) {
                present.put(joined.node(), joined);
            } else if (event instanceof NodeLeft left) {
                present.remove(left.node());
            }
        }
        history.onEvents(events);
    }

    @Override
    public void onClose() {
        long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        history.onEvents(present.values().stream()
                .<Event>map(node -> new NodeLeft(now, node.node(), node.since()))
                .toList());
        history.onClose();
    }
}
