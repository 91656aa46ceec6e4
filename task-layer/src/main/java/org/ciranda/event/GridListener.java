package org.ciranda.event;

import java.util.List;

/** Hears the events of the jobs that a node keeps or that a program submits, and of the nodes that it sees. */
@FunctionalInterface
public interface GridListener {
    /** Called on one thread, never the node's loop, with events in order. It should not block for long. */
    void onEvents(List<Event> events);

    /** Called after the last event, when the grid closes. */
    default void onClose() {}
}
