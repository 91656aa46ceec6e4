package org.ciranda.history;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.event.Event;
import org.ciranda.event.Event.NodeJoined;
import org.ciranda.event.Event.NodeLeft;
import org.ciranda.event.Event.SitesSeen;

/** Puts events into the database. Writing them again, or in another order, gives the same rows. */
final class DatabaseEventWriter {
    /** Small enough that the job's other writers never wait long. */
    private static final int EVENTS_PER_TRANSACTION = 10_000;

    private DatabaseEventWriter() {}

    static void write(List<Event> events, HistoryDatabase database) {
        Map<String, List<Event>> byJob = new LinkedHashMap<>();
        for (Event event : events) {
            if (event instanceof Event.OfJob e) {
                byJob.computeIfAbsent(e.job(), id -> new ArrayList<>()).add(event);
            } else if (event instanceof NodeJoined e) {
                database.update(sql -> NodeSessionRow.recordJoin(sql, e));
            } else if (event instanceof NodeLeft e) {
                database.update(sql -> NodeSessionRow.recordLeave(sql, e));
            } else if (event instanceof SitesSeen e) {
                database.update(sql -> SiteRows.write(sql, e));
            }
        }
        byJob.forEach((job, all) -> {
            for (List<Event> some : Lists.partition(all, EVENTS_PER_TRANSACTION)) {
                database.update(sql -> new JobEventWriter(sql, job).write(some));
            }
        });
    }
}
