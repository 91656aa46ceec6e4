package org.ciranda.internal.policies.allocation;

import java.time.Duration;
import java.util.Optional;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Steal;

/** Leite's work stealing (2010): tasks land by hash, and an idle node tries one random victim after another. */
abstract class RandomStealingPolicy implements AllocationPolicy {
    /** Tries in a row before a thief begins to rest. The published thief never does, and so never lets a desktop idle. */
    private static final int TRIES_BEFORE_BACKOFF = 8;

    private static final long MAX_BACKOFF_MILLIS = 1_000;

    private final Steal.Victim victim;
    private final boolean copy;

    RandomStealingPolicy(Steal.Victim victim, boolean copy) {
        this.victim = victim;
        this.copy = copy;
    }

    @Override
    public final Optional<Steal> whenIdle(int misses) {
        // Slowly, since one node in many may still have a long queue.
        long rounds = misses / TRIES_BEFORE_BACKOFF;
        long rest = Math.min(MAX_BACKOFF_MILLIS, rounds * rounds);
        return Optional.of(new Steal(victim, copy, 1, Duration.ofMillis(rest)));
    }
}
