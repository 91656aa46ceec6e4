package org.ciranda.policies.allocation;

/** The mean time and cost of a job's recent tasks. */
final class Mean {
    private static final int MEMORY = 256;

    private double micros = 1;
    private double cost = 1;
    private int count;

    void add(double took, double units) {
        count = Math.min(MEMORY, count + 1);
        micros += (Math.max(1, took) - micros) / count;
        cost += (units - cost) / count;
    }

    boolean isKnown() {
        return count > 0;
    }

    double micros() {
        return micros;
    }

    double cost() {
        return cost;
    }
}
