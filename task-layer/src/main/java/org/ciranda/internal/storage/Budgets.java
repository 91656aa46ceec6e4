package org.ciranda.internal.storage;

/**
 * What all of a node's jobs share.
 *
 * @param disk for logs and blobs
 * @param memory the part of the heap for inputs, values and cached log entries
 */
public record Budgets(Budget disk, Budget memory) {
    /** The rest is for messages on their way, and for the collector. */
    private static final int HEAP_SHARE = 4;

    public static Budgets of(long disk, long heap) {
        return new Budgets(new Budget(disk), new Budget(heap / HEAP_SHARE));
    }
}
