package org.ciranda.internal.chord;

import java.time.Duration;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Messenger;
import org.ciranda.p2p.Overlay;

/**
 * Offers Chord under the name {@code chord}.
 *
 * @param successors the length of each node's successor list
 * @param minInterval the time between two rounds of maintenance just after the ring has changed
 * @param maxInterval the time between two rounds while the ring is stable
 * @param timeout how long a neighbour may take to answer before it counts as failed
 */
public record ChordProvider(int successors, Duration minInterval, Duration maxInterval, Duration timeout)
        implements Overlay.Provider {
    private static final Duration NEVER = Duration.ofDays(36_500);

    public ChordProvider() {
        this(20, Duration.ofMillis(250), Duration.ofSeconds(8), Duration.ofSeconds(5));
    }

    /** For experiments: nodes run no maintenance, and ignore broken links and failed lookups. */
    public ChordProvider withoutRepair() {
        return new ChordProvider(successors, NEVER, NEVER, timeout);
    }

    boolean repairs() {
        return !maxInterval.equals(NEVER);
    }

    @Override
    public String name() {
        return "chord";
    }

    @Override
    public Overlay open(Messenger messenger, RandomGenerator random) {
        return new Chord(messenger, random, this);
    }
}
