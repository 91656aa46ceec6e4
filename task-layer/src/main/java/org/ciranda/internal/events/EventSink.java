package org.ciranda.internal.events;

import java.util.List;
import java.util.function.Supplier;
import org.ciranda.event.Event;

/** Where the core puts its events. They are made only when somebody listens, and then not on the loop. */
public interface EventSink {
    boolean isListening();

    /** Whether the listeners are so far behind that whoever can wait should. */
    boolean isBehind();

    /** @param weight roughly the bytes that the supplier holds on to */
    void publish(long weight, Supplier<List<Event>> events);
}
