package org.ciranda.internal.policies.allocation;

/** How far a node can be counted on. The past fades, so that one that was mended is forgiven. */
final class Reliability {
    private final Share attempts = new Share(20);
    private final Share votes = new Share(20);
    private final Share rollCalls = new Share(600);

    void voted(boolean won) {
        votes.record(won);
    }

    void attempted(boolean succeeded) {
        attempts.record(succeeded);
    }

    /** Heartbeats tell of a node that has no task, too. */
    void called(boolean present) {
        rollCalls.record(present);
    }

    /** From 1, for a node that has always been there, never failed and never lost a vote, towards 0. */
    double share() {
        return attempts.good() * votes.good() * rollCalls.good();
    }

    private static final class Share {
        private final double memory;
        private double all;
        private double bad;

        Share(double memory) {
            this.memory = memory;
        }

        void record(boolean good) {
            all += 1 - all / memory;
            bad += (good ? 0 : 1) - bad / memory;
        }

        /** It starts with one good mark, so that a newcomer is tried, and one failure does not end its chances. */
        double good() {
            return 1 - bad / (all + 1);
        }
    }
}
