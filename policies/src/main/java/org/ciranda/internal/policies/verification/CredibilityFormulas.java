package org.ciranda.internal.policies.verification;

import java.util.Collection;
import java.util.Collections;

/**
 * Sarmenta's (2002) formulas. A weight is a credibility written as odds, Cr / (1 − Cr), so the weight of a group of
 * equal results is the product of its members' weights.
 */
final class CredibilityFormulas {
    /** Only a trusted node is certain, so a guest's weight must stay finite. */
    private static final double MIN_DOUBT = 1e-12;

    private CredibilityFormulas() {}

    /**
     * Returns the weight of a node that has passed this many checks, where a share f of the nodes cheat. It is at least
     * 1, a credibility of ½. Below that the formula leaves [0, 1], or counts agreement against a result.
     */
    static double weight(double f, long passed) {
        double doubt = passed == 0 ? f : f / ((1 - f) * (double) passed * Math.E);
        return Math.max(1, 1 / Math.max(MIN_DOUBT, doubt) - 1);
    }

    /** Whether the heaviest of a task's groups has a credibility of 1 − ε. */
    static boolean isCredible(Collection<Double> groups, double epsilon) {
        double all = 1 + groups.stream().mapToDouble(Double::doubleValue).sum();
        return epsilon > 0 && Collections.max(groups) / all >= 1 - epsilon;
    }

    /** Returns Oliveira's (2007) share of spot-checks, for a node that has run this many tasks. */
    static double spotCheckRate(double f, double epsilon, long tasks) {
        return Math.min(0.5, f / ((1 - f) * epsilon * (double) Math.max(1, tasks) * Math.E));
    }
}
