package org.ciranda.event;

import java.util.List;

/** Receives the events of the jobs that a node keeps or that a program submits, and of the nodes that it sees. */
@FunctionalInterface
public interface GridListener {
    /** Called on one thread, never the node's loop. It should not block for long. After a take-over, a job's older events may come after newer ones. */
    void onEvents(List<Event> events);

    /** Called after the last event, when the grid closes. */
    default void onClose() {}
}
