package org.ciranda.task;

import org.ciranda.event.Event;
import java.util.List;
import java.util.function.Supplier;

/** Where the core puts its events. They are made only when somebody listens, and then not on the loop. */
public interface EventSink {
    boolean isListening();

    void publish(Supplier<List<Event>> events);
}
