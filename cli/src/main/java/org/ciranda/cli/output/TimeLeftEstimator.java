package org.ciranda.cli.output;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Optional;
import org.ciranda.Progress;

/** Estimates how long a job has left, supposing that its tasks go on ending as fast as they have. */
final class TimeLeftEstimator {
    private static final Duration MIN_ELAPSED = Duration.ofSeconds(1);

    private final Stopwatch sinceLastEnd = Stopwatch.createStarted();
    private long ended;

    /** Uses the job's own clock, as a late attach receives many outcomes at once. That clock moves only at an outcome. */
    Optional<Duration> left(Progress progress) {
        if (progress.done() + progress.failed() != ended) {
            ended = progress.done() + progress.failed();
            sinceLastEnd.reset().start();
        }
        if (!progress.complete() || ended == 0 || progress.elapsed().compareTo(MIN_ELAPSED) < 0) {
            return Optional.empty();
        }
        return Optional.of(progress.elapsed()
                        .dividedBy(ended)
                        .multipliedBy(progress.tasks() - ended)
                        .minus(sinceLastEnd.elapsed()))
                .filter(left -> !left.isNegative() && progress.waiting().isEmpty());
    }
}
