package org.ciranda.p2p;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;

/**
 * One {@link Overlay#insert}. A lookup of the lowest key gives an arc, which settles all the keys that it covers. The rest are
 * split in two, and both halves are routed at once.
 */
final class Insertion<T> {
    /** How many nodes may be passed over for one range. Without a limit, each batch could walk the whole ring. */
    private static final int MAX_SKIPPED = 32;

    /** The values from one index up to another, which is not included. */
    private record Range(int from, int to) {}

    private final Overlay overlay;
    private final List<Id> keys;
    private final List<T> values;
    private final Overlay.Delivery<T> delivery;
    private final BitSet underWay = new BitSet();

    private Insertion(Overlay overlay, SortedMap<Id, T> byKey, Overlay.Delivery<T> delivery) {
        this.overlay = overlay;
        this.keys = List.copyOf(byKey.keySet());
        this.values = List.copyOf(byKey.values());
        this.delivery = delivery;
        underWay.set(0, keys.size());
    }

    static <T> Runnable start(Overlay overlay, SortedMap<Id, T> values, Overlay.Delivery<T> delivery) {
        Insertion<T> insertion = new Insertion<>(overlay, values, delivery);
        insertion.route(new Range(0, values.size()));
        return insertion::giveUp;
    }

    private void route(Range range) {
        if (range.from < range.to && isUnderWay(range)) {
            overlay.locate(keys.get(range.from), arc -> split(range, arc.nodes()));
        }
    }

    private void split(Range range, List<Peer> arc) {
        Comparator<Id> clockwise = Keys.clockwiseFrom(keys.get(range.from));
        int next = range.from;
        for (int owner = 0; owner < arc.size() && next < range.to; owner++) {
            int first = next;
            while (next < range.to
                    && clockwise.compare(keys.get(next), arc.get(owner).id()) <= 0) {
                next++;
            }
            if (next > first) {
                offer(new Range(first, next), arc, owner, 0);
            }
        }
        int middle = (next + range.to) >>> 1;
        route(new Range(next, middle));
        route(new Range(middle, range.to));
    }

    private void offer(Range range, List<Peer> arc, int index, int skipped) {
        if (!isUnderWay(range)) {
            return;
        }
        if (skipped == MAX_SKIPPED) {
            delivery.missed(take(range));
        } else if (index == arc.size()) {
            overlay.locate(Keys.next(arc.get(index - 1).id()), further -> offer(range, further.nodes(), 0, skipped));
        } else {
            delivery.accepts(arc.get(index), accepted -> {
                if (!accepted) {
                    offer(range, arc, index + 1, skipped + 1);
                } else if (isUnderWay(range)) {
                    delivery.deliver(arc.get(index), take(range));
                }
            });
        }
    }

    private boolean isUnderWay(Range range) {
        return underWay.get(range.from);
    }

    private List<T> take(Range range) {
        underWay.clear(range.from, range.to);
        return values.subList(range.from, range.to);
    }

    private void giveUp() {
        List<T> rest = underWay.stream().mapToObj(values::get).toList();
        underWay.clear();
        if (!rest.isEmpty()) {
            delivery.missed(rest);
        }
    }
}
