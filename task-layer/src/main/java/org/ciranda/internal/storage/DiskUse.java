package org.ciranda.internal.storage;

/** How much of its disk budget a node has used. The last tenth is kept for results, so that jobs can end. */
public record DiskUse(long limit, long used) {

    /** Also asks for a fifth of the budget to be free, so that what can give way does so before any job has to wait. */
    public static DiskUse check(Budget disk) {
        disk.requestRoomFor(disk.limit() / 5);
        return new DiskUse(disk.limit(), disk.used());
    }

    public long inputLimit() {
        return limit - limit / 10;
    }

    public boolean hasRoomForInputs() {
        return used < inputLimit();
    }

    public boolean isFull() {
        return used >= limit;
    }
}
