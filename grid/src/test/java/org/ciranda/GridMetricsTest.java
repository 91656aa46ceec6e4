package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class GridMetricsTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void theyFollowAJobThroughANode(@TempDir Path folder) throws Exception {
        Flag released = Flag.in(folder, "released");
        try (Grid grid = Grid.builder().slots(2).start()) {
            new GridMetrics(grid).bindTo(registry);
            Job<Integer> job = grid.job("fifths").repeatable(false).map(List.of(0, 1, 2, 3, 4), n -> {
                released.await();
                return 60 / n;
            });
            Lab.until(() -> gauge("attempts.running") == 2 && gauge("attempts.queued") == 3);
            assertThat(List.of(gauge("slots"), gauge("jobs.kept"), gauge("jobs.open"), gauge("peers")))
                    .containsExactly(2.0, 1.0, 1.0, 0.0);

            released.raise();
            assertThat(job.outcomes()).hasSize(5);

            assertThat(List.of(ended("result"), ended("threw"), gauge("attempts.running")))
                    .containsExactly(4.0, 1.0, 0.0);
            Lab.until(() -> gauge("jobs.kept") == 0 && gauge("jobs.open") == 0);
        }
        assertThat(gauge("slots")).isNaN();
    }

    private double gauge(String name) {
        return registry.get("ciranda." + name).gauge().value();
    }

    private double ended(String ending) {
        return registry.get("ciranda.attempts.ended")
                .tag("ending", ending)
                .functionCounter()
                .count();
    }
}
