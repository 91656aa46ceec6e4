package org.ciranda.internal.policies.courtesy;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.policy.Sample.Program;
import org.ciranda.task.policy.Sample.Share;

final class UsageSamples {
    static final Share HALF_THE_CPU = new Share(0.5, 0);

    private UsageSamples() {}

    /** A second in which the programs a, b, c… used these percentages of the CPU. */
    static Sample cpu(int... percents) {
        return second(IntStream.range(0, percents.length)
                .mapToObj(i -> new Program(Character.toString('a' + i), new Share(percents[i] / 100.0, 0)))
                .toArray(Program[]::new));
    }

    static Sample second(Program... programs) {
        return new Sample(Duration.ofSeconds(1), List.of(programs), Share.NONE);
    }
}
