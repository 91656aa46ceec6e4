package org.ciranda.sim;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.ciranda.comm.Loop;

/** The loop of one process, from its start to its death. It can be frozen, and kept busy. */
public final class SimLoop implements Loop {
    /** Where the wall clock starts: 2030-01-01. */
    private static final long EPOCH_MICROS = 1_893_456_000_000_000L;

    private final Simulation simulation;
    private final Deque<Runnable> due = new ArrayDeque<>();
    private long skewMicros;
    private long busyUntil;
    private long charged;
    private int timers;
    private boolean scheduled;
    private boolean frozen;
    private boolean dead;

    SimLoop(Simulation simulation) {
        this.simulation = simulation;
    }

    @Override
    public long nanos() {
        return simulation.now();
    }

    @Override
    public long wallMicros() {
        return EPOCH_MICROS + simulation.now() / 1_000 + skewMicros;
    }

    @Override
    public void execute(Runnable action) {
        if (!dead) {
            due.add(action);
            wake();
        }
    }

    @Override
    public Timer schedule(Duration delay, Runnable action) {
        return new Pending(delay, action);
    }

    /** The timers that are set. */
    public int timers() {
        return timers;
    }

    /** All the time that handling messages has taken. */
    public Duration busyTime() {
        return Duration.ofNanos(charged);
    }

    public boolean isFrozen() {
        return frozen;
    }

    /** Takes the loop's time: what is due next has to wait. */
    void charge(long nanos) {
        charged += nanos;
        busyUntil = Math.max(busyUntil, simulation.now()) + nanos;
    }

    void jumpClock(Duration by) {
        skewMicros += by.toNanos() / 1_000;
    }

    void setFrozen(boolean value) {
        frozen = value;
        wake();
    }

    void kill() {
        dead = true;
        due.clear();
    }

    private void wake() {
        if (!scheduled && !frozen && !due.isEmpty()) {
            scheduled = true;
            simulation.at(busyUntil, this::turn);
        }
    }

    private void turn() {
        while (!frozen && !due.isEmpty() && busyUntil <= simulation.now()) {
            due.remove().run();
        }
        scheduled = false;
        wake();
    }

    private final class Pending implements Timer {
        private final Simulation.ScheduledAction scheduledAction;
        private boolean set = true;

        Pending(Duration delay, Runnable action) {
            timers++;
            scheduledAction = simulation.at(
                    simulation.now() + delay.toNanos(),
                    () -> execute(() -> {
                        if (set) {
                            cancel();
                            action.run();
                        }
                    }));
        }

        @Override
        public void cancel() {
            if (set) {
                set = false;
                timers--;
                scheduledAction.cancel();
            }
        }
    }
}
