package org.ciranda.internal.policies.allocation;

/**
 * How reliable a node has been: in its attempts, its votes and its presence. Old records fade, so a repaired node
 * recovers.
 */
final class NodeReliability {
    private final SuccessRate attempts = new SuccessRate(20);
    private final SuccessRate votes = new SuccessRate(20);
    private final SuccessRate presence = new SuccessRate(600);

    void recordVote(boolean won) {
        votes.record(won);
    }

    void recordAttempt(boolean succeeded) {
        attempts.record(succeeded);
    }

    /** Presence comes from heartbeats, so it is known even for a node that has no task. */
    void recordPresence(boolean present) {
        presence.record(present);
    }

    /** Returns 1 for a node that was always present, never failed and never lost a vote, and less for others. */
    double value() {
        return attempts.value() * votes.value() * presence.value();
    }

    private static final class SuccessRate {
        private final double window;
        private double all;
        private double bad;

        SuccessRate(double window) {
            this.window = window;
        }

        void record(boolean good) {
            all += 1 - all / window;
            bad += (good ? 0 : 1) - bad / window;
        }

        /** Counts one extra success, so that a new node is tried and one failure does not rule it out. */
        double value() {
            return 1 - bad / (all + 1);
        }
    }
}
