package org.ciranda.task.policy;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The machine's owner is back: go on, pause or move? */
public interface CourtesyPolicy extends Policy {
    /** Takes one sample, a second apart, of what the owner's programs use. */
    void observe(List<Usage> programs);

    /** Decides for one running attempt, after each sample. */
    Action decide(Guest attempt);

    /** One program's shares of the machine, from 0 to 1. */
    record Usage(String program, double cpu, double memory) {}

    /**
     * @param cpu the share of the machine that the node's tasks need
     * @param moveCost the time to send it elsewhere and redo its work since its last checkpoint; empty if it cannot move
     */
    record Guest(double cpu, double memory, Optional<Duration> moveCost, Duration paused) {}

    enum Action {
        GO_ON,
        PAUSE,
        MOVE
    }
}
