package org.ciranda.p2p.parts;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;

/** Runs periodic work: often just after a change, and ever more seldom while the ring is stable. */
public final class Rounds {
    private final RandomGenerator random;
    private final Duration quickest;
    private final Duration slowest;
    private final Runnable work;
    private final ResettableTimer timer;
    private Duration pause;

    public Rounds(Loop loop, RandomGenerator random, Duration quickest, Duration slowest, Runnable work) {
        this.random = random;
        this.quickest = quickest;
        this.slowest = slowest;
        this.work = work;
        this.timer = new ResettableTimer(loop, this::round);
        this.pause = slowest;
    }

    public void start() {
        timer.within(jittered());
    }

    public void hurry() {
        pause = quickest;
        start();
    }

    public void close() {
        timer.close();
    }

    private void round() {
        pause = Comparators.min(pause.multipliedBy(2), slowest);
        timer.after(jittered());
        work.run();
    }

    /** From half to one and a half times the pause, so that nodes do not fall into step. */
    private Duration jittered() {
        return Duration.ofNanos((long) (pause.toNanos() * random.nextDouble(0.5, 1.5)));
    }
}
