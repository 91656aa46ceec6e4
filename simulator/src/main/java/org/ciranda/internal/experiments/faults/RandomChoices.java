package org.ciranda.internal.experiments.faults;

import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;

/** The dice of a scenario. */
record RandomChoices(RandomGenerator random) {
    boolean chance(double share) {
        return random.nextDouble() < share;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Each order of magnitude as likely as the next, since bugs live at every scale. */
    long scaled(long least, long most) {
        return Math.min(most, (long) (least * Math.exp(random.nextDouble() * Math.log((most + 1.0) / least))));
    }

    Duration micros(long least, long most) {
        return Duration.ofNanos(1_000 * scaled(least, most));
    }

    Duration millis(long least, long most) {
        return micros(1_000 * least, 1_000 * most);
    }
}
