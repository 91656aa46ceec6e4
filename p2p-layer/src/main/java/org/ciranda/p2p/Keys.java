package org.ciranda.p2p;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.ciranda.comm.Id;

/** Arithmetic on the ring of 2<sup>160</sup> keys. */
public final class Keys {
    private Keys() {}

    /** Whether a key lies strictly between two others, clockwise. From a key to itself is the whole way round. */
    public static boolean between(Id from, Id key, Id to) {
        boolean afterFrom = from.compareTo(key) < 0;
        boolean beforeTo = key.compareTo(to) < 0;
        return from.compareTo(to) < 0 ? afterFrom && beforeTo : afterFrom || beforeTo;
    }

    /** Like {@link #between}, but includes {@code to}. So it tells whether a node owns a key, given its predecessor. */
    public static boolean within(Id from, Id key, Id to) {
        return key.equals(to) || between(from, key, to);
    }

    /** The index of a key's owner in a sorted list of node ids. */
    public static int ownerAmong(List<Id> nodes, Id key) {
        int found = Collections.binarySearch(nodes, key);
        return found >= 0 ? found : (-found - 1) % nodes.size();
    }

    /** Orders keys as one meets them going clockwise from {@code start}, which comes first. */
    public static Comparator<Id> clockwiseFrom(Id start) {
        return (a, b) -> {
            boolean aWraps = a.compareTo(start) < 0;
            boolean bWraps = b.compareTo(start) < 0;
            return aWraps == bWraps ? a.compareTo(b) : Boolean.compare(aWraps, bWraps);
        };
    }

    public static Id plusPowerOfTwo(Id key, int exponent) {
        long low = Integer.toUnsignedLong(key.low()) + (exponent < 32 ? 1L << exponent : 0);
        long middle = key.middle() + (low >>> 32) + (exponent >= 32 && exponent < 96 ? 1L << (exponent - 32) : 0);
        long carry = Long.compareUnsigned(middle, key.middle()) < 0 ? 1 : 0;
        return new Id(key.high() + carry + (exponent >= 96 ? 1L << (exponent - 96) : 0), middle, (int) low);
    }

    public static Id next(Id key) {
        return plusPowerOfTwo(key, 0);
    }

    /** The clockwise distance from one key to another, as a fraction of the ring. */
    public static double distance(Id from, Id to) {
        return ((to.high() - from.high()) >>> 11) * 0x1p-53;
    }
}
