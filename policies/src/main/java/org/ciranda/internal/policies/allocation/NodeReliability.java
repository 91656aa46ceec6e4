package org.ciranda.internal.policies.allocation;

/** How far a node can be counted on. The past fades, so that one that was mended is forgiven. */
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

    /** Heartbeats tell of a node that has no task, too. */
    void recordPresence(boolean present) {
        presence.record(present);
    }

    /** From 1, for a node that has always been there, never failed and never lost a vote, towards 0. */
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

        /** It starts with one good mark, so that a newcomer is tried, and one failure does not end its chances. */
        double value() {
            return 1 - bad / (all + 1);
        }
    }
}
