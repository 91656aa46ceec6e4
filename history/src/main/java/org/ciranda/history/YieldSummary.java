package org.ciranda.history;

import java.util.Locale;
import org.ciranda.event.Event;

/**
 * An attempt was paused or moved because its node yielded to the machine's owner, or it was resumed.
 *
 * @param action {@code paused}, {@code resumed}, {@code moved} or {@code lost}
 */
public record YieldSummary(long time, long task, String node, String action, String reason) {
    public static YieldSummary of(Event.Yielded event) {
        return new YieldSummary(
                event.time(),
                event.task(),
                event.node(),
                event.action().name().toLowerCase(Locale.ROOT),
                event.reason());
    }

    public boolean pauses() {
        return action.equals("paused");
    }

    public boolean moves() {
        return action.equals("moved");
    }
}
