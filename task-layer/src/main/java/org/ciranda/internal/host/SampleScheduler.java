package org.ciranda.internal.host;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.ciranda.comm.Loop;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.task.policy.Sample;

/** Decides when to look at the machine: each second while the node has tasks, and otherwise hardly ever. */
final class SampleScheduler {
    private static final Duration CLOSELY = Duration.ofSeconds(1);
    private static final Duration NOW_AND_THEN = Duration.ofSeconds(10);
    private static final Duration HARDLY = Duration.ofMinutes(1);

    /** A node that has given all its tasks away follows the burst for this long, to learn how it ends. */
    private static final Duration FOLLOWING = Duration.ofMinutes(5);

    private final Loop loop;
    private final HostConfig hostConfig;
    private final Predicate<Sample> isBurst;
    private final Consumer<IOException> failed;
    private final ResettableTimer timer;
    private CourtesyController.Activity activity = CourtesyController.Activity.NO_JOBS;
    private long sampled;
    private long hadTasks;
    private boolean inBurst;
    private boolean running;
    private boolean sampling;

    /** @param isBurst hears each sample */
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

    void doing(CourtesyController.Activity now) {
        if (now != activity) {
            hadTasks = activity == CourtesyController.Activity.TASKS ? loop.nanos() : hadTasks;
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
        sampled = loop.nanos();
        hostConfig.io().call(hostConfig.sampler()::sample, this::took, e -> {
            inBurst = false;
            failed.accept(e);
            next();
        });
    }

    private void took(Sample sample) {
        // The first is over no time at all.
        if (running && sample.length().compareTo(CLOSELY.dividedBy(4)) >= 0) {
            inBurst = isBurst.test(sample);
        }
        next();
    }

    private void next() {
        sampling = false;
        schedule();
    }

    private void schedule() {
        if (running && !sampling) {
            Duration left = interval().minusNanos(loop.nanos() - sampled);
            timer.within(left.isNegative() ? Duration.ZERO : left);
        }
    }

    private Duration interval() {
        return switch (activity) {
            case TASKS -> CLOSELY;
            case NO_TASKS -> inBurst && loop.nanos() - hadTasks < FOLLOWING.toNanos() ? CLOSELY : NOW_AND_THEN;
            case NO_JOBS -> HARDLY;
        };
    }
}
