package org.ciranda.sim.experiments;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Two policies on one bag, seed by seed. One long task that starts late can decide a run, so a few seeds settle only a
 * wide margin: more are played until it is clear on which side of a tolerance the gap lies, whichever side that is.
 *
 * @param behind the first policy's mean makespan over the second's
 */
record Duel(String rival, int seeds, double behind, double standardError) {
    /** In standard errors. Of a hundred duels looked at early some will mislead, so few seeds need a wider margin. */
    private static double clear(int seeds) {
        return 2 + 30.0 / seeds;
    }

    /** @param ours gives the makespan over the bound for the first so many seeds, as does {@code theirs} */
    static Duel settle(
            String rival,
            IntFunction<List<Double>> ours,
            IntFunction<List<Double>> theirs,
            int least,
            int most,
            double tolerance) {
        Duel duel = of(rival, ours.apply(least), theirs.apply(least));
        while (duel.seeds < most && Math.abs(duel.behind - tolerance) < clear(duel.seeds) * duel.standardError) {
            int seeds = Math.min(most, 2 * duel.seeds);
            duel = of(rival, ours.apply(seeds), theirs.apply(seeds));
        }
        return duel;
    }

    private static Duel of(String rival, List<Double> ours, List<Double> theirs) {
        List<Double> gaps = IntStream.range(0, ours.size())
                .mapToObj(i -> ours.get(i) - theirs.get(i))
                .toList();
        double base = Figures.mean(theirs, each -> each);
        return new Duel(
                rival,
                gaps.size(),
                1 + Figures.mean(gaps, gap -> gap) / base,
                Figures.standardError(gaps, gap -> gap) / base);
    }
}
