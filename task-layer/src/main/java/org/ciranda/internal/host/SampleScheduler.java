package org.ciranda.internal.host;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.task.policy.Sample;

/** Decides when to sample the machine: each second while the node has tasks, and otherwise seldom. */
final class SampleScheduler {
    private static final Duration BUSY_INTERVAL = Duration.ofSeconds(1);
    private static final Duration WAITING_INTERVAL = Duration.ofSeconds(10);
    private static final Duration IDLE_INTERVAL = Duration.ofMinutes(1);

    /**
     * A node that has given all its tasks away keeps sampling a burst this long, so that the policy learns how it ends.
     */
    private static final Duration FOLLOW_BURST_TIMEOUT = Duration.ofMinutes(5);

    private final Loop loop;
    private final HostConfig hostConfig;
    private final Predicate<Sample> isBurst;
    private final Consumer<IOException> failed;
    private final ResettableTimer timer;
    private CourtesyController.Activity activity = CourtesyController.Activity.NO_JOBS;
    private long lastSampleAt;
    private long lastHadTasksAt;
    private boolean inBurst;
    private boolean running;
    private boolean sampling;

    /** @param isBurst receives each sample */
    SampleScheduler(Loop loop, HostConfig hostConfig, Predicate<Sample> isBurst, Consumer<IOException> failed) {
        this.loop = loop;
        this.hostConfig = hostConfig;
        this.isBurst = isBurst;
        this.failed = failed;
        this.timer = new ResettableTimer(loop, this::sample);
    }

    void start() {
        running = true;
        sample();
    }

    boolean isRunning() {
        return running;
    }

    void setActivity(CourtesyController.Activity now) {
        if (now != activity) {
            lastHadTasksAt = activity == CourtesyController.Activity.TASKS ? loop.nanos() : lastHadTasksAt;
            activity = now;
            schedule();
        }
    }

    void close() {
        running = false;
        timer.close();
    }

    private void sample() {
        sampling = true;
        lastSampleAt = loop.nanos();
        hostConfig.io().call(hostConfig.sampler()::sample, this::sampleTaken, e -> {
            inBurst = false;
            failed.accept(e);
            samplingEnded();
        });
    }

    private void sampleTaken(Sample sample) {
        // The first sample covers almost no time, and is ignored.
        if (running && sample.length().compareTo(BUSY_INTERVAL.dividedBy(4)) >= 0) {
            inBurst = isBurst.test(sample);
        }
        samplingEnded();
    }

    private void samplingEnded() {
        sampling = false;
        schedule();
    }

    private void schedule() {
        if (running && !sampling) {
            Duration left = interval().minusNanos(loop.nanos() - lastSampleAt);
            timer.within(left.isNegative() ? Duration.ZERO : left);
        }
    }

    private Duration interval() {
        return switch (activity) {
            case TASKS -> BUSY_INTERVAL;
            case NO_TASKS ->
                inBurst && loop.nanos() - lastHadTasksAt < FOLLOW_BURST_TIMEOUT.toNanos()
                        ? BUSY_INTERVAL
                        : WAITING_INTERVAL;
            case NO_JOBS -> IDLE_INTERVAL;
        };
    }
}
