package org.ciranda.history;

import java.util.List;

/**
 * What ran in a stretch of time: each attempt or, when they are too many to tell apart, slices that sum them up.
 *
 * @param yields the pauses and moves up to its end, oldest first; none beside slices
 */
public record Timeline(List<AttemptSummary> attempts, List<Slice> slices, List<YieldSummary> yields) {
    public static final Timeline EMPTY = new Timeline(List.of(), List.of(), List.of());

    /**
     * A short stretch of one node's time. The counts are of attempts that started in it.
     *
     * @param load how many attempts were running, on average
     */
    public record Slice(
            String node, long from, long to, double load, long started, long stolen, long cancelled, long failed) {}
}
