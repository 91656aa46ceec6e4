package org.ciranda.p2p.parts;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;

/** Runs periodic work. The interval doubles up to a maximum, and is reset when the ring changes. */
public final class BackoffTimer {
    private final RandomGenerator random;
    private final Duration minInterval;
    private final Duration maxInterval;
    private final Runnable work;
    private final ResettableTimer timer;
    private Duration interval;

    public BackoffTimer(Loop loop, RandomGenerator random, Duration minInterval, Duration maxInterval, Runnable work) {
        this.random = random;
        this.minInterval = minInterval;
        this.maxInterval = maxInterval;
        this.work = work;
        this.timer = new ResettableTimer(loop, this::fire);
        this.interval = maxInterval;
    }

    public void start() {
        timer.within(jittered());
    }

    public void resetInterval() {
        interval = minInterval;
        start();
    }

    public void close() {
        timer.close();
    }

    private void fire() {
        interval = Comparators.min(interval.multipliedBy(2), maxInterval);
        timer.after(jittered());
        work.run();
    }

    /** From half to one and a half times the interval, so that nodes do not synchronize. */
    private Duration jittered() {
        return Duration.ofNanos((long) (interval.toNanos() * random.nextDouble(0.5, 1.5)));
    }
}
