package org.ciranda.samples.airtraffic;

import java.io.Serializable;

/**
 * A place in the minimum cut of a scenario.
 *
 * @param place such as {@code landing slots at ORD} or {@code sector 41N 87W near SBN}
 * @param period from when it first holds flights back to when it last does, on the hub's clocks
 * @param minutes for how much of that period it does
 */
public record Bottleneck(Kind kind, Sector sector, String place, String period, int minutes) implements Serializable {
    /** What has run out. */
    public enum Kind {
        LANDING,
        SECTOR
    }

    @Override
    public String toString() {
        return place + " " + period;
    }
}
