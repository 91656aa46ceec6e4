package org.ciranda.internal.policies.verification;

import org.ciranda.task.policy.VerificationPolicy;

/** Oliveira's (2007) {@link Credibility} for an unknown f: it uses every node, and takes every guest for a cheater. */
public final class Greedy implements VerificationPolicy {
    private record Everyone(Court court) implements Suspicion {
        @Override
        public double cheaters() {
            double guests = court.guests().size();
            return guests / Math.max(1, guests + court.trusted().size());
        }

        @Override
        public double spotCheckRate(long tasks) {
            return Odds.spotCheckRate(cheaters(), court.epsilon(), tasks);
        }
    }

    @Override
    public String name() {
        return "greedy";
    }

    @Override
    public String description() {
        return "credibility on every node, as if every guest cheated";
    }

    @Override
    public Verifier verifier(Court court) {
        return new Tally(court, new Everyone(court));
    }
}
