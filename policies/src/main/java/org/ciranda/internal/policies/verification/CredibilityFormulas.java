package org.ciranda.internal.policies.verification;

import java.util.Collection;
import java.util.Collections;

/** Sarmenta's (2002) arithmetic. A weight is a credibility as odds, Cr / (1 − Cr), so a group's is its members' product. */
final class CredibilityFormulas {
    /** Nobody but a trusted node is certain, and so every weight is finite. */
    private static final double MIN_DOUBT = 1e-12;

    private CredibilityFormulas() {}

    /**
     * Of a node that has passed so many checks, where a share f of the nodes cheat. It is never below 1, a credibility of
     * ½: there the formula leaves [0, 1], or has agreement count against a result.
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

    /** Oliveira's (2007) share of spot-checks, for a node that has run so many tasks. */
    static double spotCheckRate(double f, double epsilon, long tasks) {
        return Math.min(0.5, f / ((1 - f) * epsilon * (double) Math.max(1, tasks) * Math.E));
    }
}
