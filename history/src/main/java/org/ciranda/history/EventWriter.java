package org.ciranda.history;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.event.Event;
import org.ciranda.event.Event.AttemptChanged;
import org.ciranda.event.Event.JobEnded;
import org.ciranda.event.Event.JobStarted;
import org.ciranda.event.Event.KeeperChanged;
import org.ciranda.event.Event.NodeJoined;
import org.ciranda.event.Event.NodeLeft;
import org.ciranda.event.Event.SitesSeen;
import org.ciranda.event.Event.TaskEnded;
import org.ciranda.event.Event.TasksAdded;
import org.ciranda.event.Event.Yielded;
import org.jspecify.annotations.Nullable;

/** Puts events into the database. Writing them again, or in another order, gives the same rows. */
final class EventWriter {
    /** Small enough that the job's other writers never wait long. */
    private static final int EVENTS_PER_TRANSACTION = 10_000;

    private EventWriter() {}

    static void write(List<Event> events, Database database) {
        Map<String, List<Event>> byJob = new LinkedHashMap<>();
        for (Event event : events) {
            String job = jobOf(event);
            if (job != null) {
                byJob.computeIfAbsent(job, id -> new ArrayList<>()).add(event);
            } else if (event instanceof NodeJoined e) {
                database.change(sql -> Stay.joined(sql, e));
            } else if (event instanceof NodeLeft e) {
                database.change(sql -> Stay.left(sql, e));
            } else if (event instanceof SitesSeen e) {
                database.change(sql -> SiteRows.write(sql, e));
            }
        }
        byJob.forEach((job, all) -> {
            for (List<Event> some : Lists.partition(all, EVENTS_PER_TRANSACTION)) {
                database.change(sql -> new JobWriter(sql, job).write(some));
            }
        });
    }

    private static @Nullable String jobOf(Event event) {
        if (event instanceof AttemptChanged e) {
            return e.job();
        } else if (event instanceof TaskEnded e) {
            return e.job();
        } else if (event instanceof Yielded e) {
            return e.job();
        } else if (event instanceof TasksAdded e) {
            return e.job();
        } else if (event instanceof JobStarted e) {
            return e.job();
        } else if (event instanceof KeeperChanged e) {
            return e.job();
        } else if (event instanceof JobEnded e) {
            return e.job();
        }
        return null;
    }
}
