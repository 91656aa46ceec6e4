package org.ciranda.internal.membership;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.p2p.Keys;
import org.ciranda.p2p.Overlay;

/**
 * Draws the ring's nodes a few at a time, each once. It cuts the ring into segments that one lookup usually covers, and takes
 * them in a random order. So several lookups can run at once, and different jobs get different nodes.
 */
public final class RingSample {
    /** A segment has at least this many nodes on average, and at most twice as many. */
    public static final int NODES_PER_SEGMENT = 8;

    private static final int MAX_LOOKUPS_PER_SEGMENT = 8;

    private final Overlay overlay;
    private final int bits;
    private final long stride;
    private long segment;
    private int left;

    RingSample(Overlay overlay, int ringSize, RandomGenerator random) {
        this.overlay = overlay;
        this.bits = IntMath.log2(Math.max(2, ringSize / NODES_PER_SEGMENT), RoundingMode.FLOOR);
        this.left = 1 << bits;
        this.segment = random.nextInt(left);
        // An odd stride visits every one of a power of two of segments.
        this.stride = random.nextInt(left) | 1;
    }

    public boolean hasNext() {
        return left > 0;
    }

    /** Finds the next segment's nodes, which may be none. */
    public void next(Consumer<List<Peer>> found) {
        left--;
        segment = (segment + stride) % (1L << bits);
        collect(new Id(segment << (Long.SIZE - bits), 0, 0), new ArrayList<>(), MAX_LOOKUPS_PER_SEGMENT, found);
    }

    private void collect(Id from, List<Peer> nodes, int lookupsLeft, Consumer<List<Peer>> found) {
        overlay.locate(from, arc -> {
            List<Peer> inside = arc.nodes().stream()
                    .takeWhile(node ->
                            segmentOf(node.id()) == segmentOf(from) && node.id().compareTo(from) >= 0)
                    .toList();
            nodes.addAll(inside);
            if (inside.size() == arc.nodes().size() && lookupsLeft > 1) {
                collect(Keys.next(arc.last().id()), nodes, lookupsLeft - 1, found);
            } else {
                found.accept(nodes);
            }
        });
    }

    private long segmentOf(Id key) {
        return key.high() >>> (Long.SIZE - bits);
    }
}
