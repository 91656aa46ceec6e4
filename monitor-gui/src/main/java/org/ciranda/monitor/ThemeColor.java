package org.ciranda.monitor;

import java.awt.Color;
import java.util.Locale;
import javax.swing.UIManager;
import org.ciranda.history.AttemptSummary;
import org.ciranda.history.Status;

/** The monitor's own colours, which change with the theme. */
enum ThemeColor {
    DONE,
    RUNNING,
    STOLEN,
    PAUSED,
    MOVED,
    CANCELLED,
    FAILED,
    MUTED,
    LINE,
    TRACK,
    SIDEBAR;

    private final String key = "Ciranda." + name().toLowerCase(Locale.ROOT);

    static ThemeColor of(Status status) {
        return switch (status) {
            case DONE, FINISHED -> DONE;
            case RUNNING -> RUNNING;
            case FAILED, LOST -> FAILED;
            case CANCELLED -> CANCELLED;
            case WAITING, UNRECORDED -> MUTED;
        };
    }

    /** A failure or a cancellation matters more than a steal. */
    static ThemeColor of(AttemptSummary attempt) {
        boolean stolen =
                attempt.status() == Status.DONE && !attempt.stolenFrom().isEmpty();
        return stolen ? STOLEN : of(attempt.status());
    }

    Color toAwt() {
        return UIManager.getColor(key);
    }

    /** Its name in a FlatLaf style. */
    String styleName() {
        return "$" + key;
    }
}
