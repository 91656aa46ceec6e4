package org.ciranda.policies.allocation;

/** The share of a node's recent attempts that gave a result. */
final class Reliability {
    /** Older attempts fade over about this many, so that a node that was mended is forgiven. */
    private static final double MEMORY = 20;

    private double attempts;
    private double failures;

    void record(boolean succeeded) {
        attempts += 1 - attempts / MEMORY;
        failures += (succeeded ? 0 : 1) - failures / MEMORY;
    }

    /** A newcomer counts as having had one success, so that it is tried, and one failure does not end its chances. */
    double share() {
        return 1 - failures / (attempts + 1);
    }
}
