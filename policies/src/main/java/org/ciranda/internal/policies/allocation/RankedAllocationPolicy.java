package org.ciranda.internal.policies.allocation;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Board;

/**
 * The policies {@code ranked} and {@code ranked-data}. They rank nodes by declared hardware and by past results, and
 * give the largest tasks to the best nodes.
 */
public abstract class RankedAllocationPolicy implements AllocationPolicy {
    private static final int NODES_REMEMBERED = 100_000;

    private final ScoreWeights weights;

    /** Kept from job to job, unlike turnaround times, which are in the units of one job's costs. */
    private final LoadingCache<Id, NodeReliability> reliabilities =
            CacheBuilder.newBuilder().maximumSize(NODES_REMEMBERED).build(CacheLoader.from(NodeReliability::new));

    private RankedAllocationPolicy(ScoreWeights weights) {
        this.weights = weights;
    }

    @Override
    public final Allocator allocator(Board board) {
        return new RankedAllocator(board, new NodeScores(board, weights, reliabilities::getUnchecked));
    }

    /** How much each factor counts in a score. The four hardware weights add up to 1. */
    record ScoreWeights(double cpu, double memory, double disk, double bandwidth, double turnaround) {}

    /** For jobs that mostly compute. */
    public static final class CpuBound extends RankedAllocationPolicy {
        public CpuBound() {
            super(new ScoreWeights(0.70, 0.20, 0.05, 0.05, 1));
        }

        @Override
        public String name() {
            return "ranked";
        }

        @Override
        public String description() {
            return "the largest task goes to the idle node with the best speed and record";
        }
    }

    /** For jobs that mostly move data. */
    public static final class DataBound extends RankedAllocationPolicy {
        public DataBound() {
            super(new ScoreWeights(0.15, 0.15, 0.25, 0.45, 2));
        }

        @Override
        public String name() {
            return "ranked-data";
        }

        @Override
        public String description() {
            return "ranked, for a data-bound job: bandwidth, disk and turnaround count most";
        }
    }
}
