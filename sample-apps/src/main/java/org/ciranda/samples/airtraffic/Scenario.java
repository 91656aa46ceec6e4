package org.ciranda.samples.airtraffic;

import java.io.Serializable;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Locale;

/**
 * The flights that are due at one hub in one window.
 *
 * @param firstStep when the window starts, in steps since 1970-01-01T00:00Z
 * @param steps how long it lasts
 */
public record Scenario(Airport hub, int firstStep, int steps) implements Serializable {
    static final Comparator<Scenario> EARLIEST_FIRST = Comparator.comparingInt(Scenario::firstStep)
            .thenComparing(scenario -> scenario.hub().code());

    private static final DateTimeFormatter DATE = DateTimeFormatter.ISO_LOCAL_DATE;
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm", Locale.US);
    private static final DateTimeFormatter ZONE = DateTimeFormatter.ofPattern("z", Locale.US);

    /** The window on the hub's clocks, as in {@code 2001-06-29 17:00-18:00 CDT}. */
    public String window() {
        return format(DATE, firstStep) + " " + period(firstStep, firstStep + steps - 1) + " " + format(ZONE, firstStep);
    }

    /** From the start of one step to the end of another, on the hub's clocks. */
    String period(int first, int last) {
        return format(CLOCK, first) + "-" + format(CLOCK, last + 1);
    }

    boolean includes(Airport destination, int landingStep) {
        return landingStep >= firstStep && landingStep < firstStep + steps && destination.equals(hub);
    }

    private String format(DateTimeFormatter formatter, int step) {
        return formatter.format(hub.timeAt(step * Assumptions.STEP_MINUTES));
    }

    @Override
    public String toString() {
        return hub.code() + " " + window();
    }
}
