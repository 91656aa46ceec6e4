package org.ciranda.internal.experiments;

import com.google.common.math.Stats;
import java.time.Duration;
import java.util.Collection;
import java.util.function.ToDoubleFunction;

/** The arithmetic that the experiments share. */
public final class ExperimentMath {
    private ExperimentMath() {}

    public static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    public static Duration duration(double seconds) {
        return Duration.ofNanos((long) (seconds * 1e9));
    }

    public static <T> double mean(Collection<T> runs, ToDoubleFunction<T> figure) {
        return runs.stream().mapToDouble(figure).average().orElseThrow();
    }

    /** Returns the standard error of the mean, or 0 for a single run. */
    public static <T> double standardError(Collection<T> runs, ToDoubleFunction<T> figure) {
        Stats stats = Stats.of(runs.stream().mapToDouble(figure));
        return runs.size() == 1 ? 0 : stats.sampleStandardDeviation() / Math.sqrt(runs.size());
    }
}
