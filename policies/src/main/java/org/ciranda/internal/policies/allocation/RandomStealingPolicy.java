package org.ciranda.internal.policies.allocation;

import java.time.Duration;
import java.util.Optional;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Steal;

/**
 * The base of Leite's work-stealing policies (2010): tasks are placed by hash, and an idle node tries random victims.
 */
abstract class RandomStealingPolicy implements AllocationPolicy {
    /**
     * After this many misses in a row a thief backs off. The published thief never does, which keeps an idle desktop
     * busy.
     */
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
        // The pause grows slowly, since one node among many may still have a long queue.
        long rounds = misses / TRIES_BEFORE_BACKOFF;
        long rest = Math.min(MAX_BACKOFF_MILLIS, rounds * rounds);
        return Optional.of(new Steal(victim, copy, 1, Duration.ofMillis(rest)));
    }
}
