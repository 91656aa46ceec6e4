package org.ciranda.internal.experiments.allocation;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ciranda.internal.experiments.ExperimentMath;

/**
 * Compares two policies on one scenario, seed by seed. One long task that starts late can decide a run, so a few seeds
 * prove only a wide gap. More seeds are run until the gap is clearly above or below the tolerance.
 *
 * @param makespanRatio the first policy's mean makespan over the second's
 */
record PairedComparison(String otherPolicy, int seeds, double makespanRatio, double standardError) {
    /**
     * The margin that counts as clear, in standard errors. It is wider for few seeds, since some of many early looks
     * mislead.
     */
    private static double requiredMargin(int seeds) {
        return 2 + 30.0 / seeds;
    }

    /** @param ours gives the makespan over the bound for each of the first n seeds, as does {@code theirs} */
    static PairedComparison runUntilClear(
            String rival,
            IntFunction<List<Double>> ours,
            IntFunction<List<Double>> theirs,
            int least,
            int most,
            double tolerance) {
        PairedComparison pair = of(rival, ours.apply(least), theirs.apply(least));
        while (pair.seeds < most
                && Math.abs(pair.makespanRatio - tolerance) < requiredMargin(pair.seeds) * pair.standardError) {
            int seeds = Math.min(most, 2 * pair.seeds);
            pair = of(rival, ours.apply(seeds), theirs.apply(seeds));
        }
        return pair;
    }

    private static PairedComparison of(String rival, List<Double> ours, List<Double> theirs) {
        List<Double> gaps = IntStream.range(0, ours.size())
                .mapToObj(i -> ours.get(i) - theirs.get(i))
                .toList();
        double base = ExperimentMath.mean(theirs, each -> each);
        return new PairedComparison(
                rival,
                gaps.size(),
                1 + ExperimentMath.mean(gaps, gap -> gap) / base,
                ExperimentMath.standardError(gaps, gap -> gap) / base);
    }
}
