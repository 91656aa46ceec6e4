package org.ciranda.sim.experiments;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ciranda.sim.Conduct;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimNode;
import org.ciranda.sim.experiments.Strangers.Run;

/**
 * One of Oliveira's (2007) scenarios. Each guest is a site of its own, and no two wrong answers agree.
 *
 * @param s the share of its tasks that a cheater forges
 * @param f the chance that a guest is a cheater
 */
record Sabotage(double s, double f, double epsilon) {
    static final List<Sabotage> ALL =
            Lists.cartesianProduct(List.of(0.25, 0.5, 1.0), List.of(0.05, 0.2, 0.7), List.of(0.01, 0.001, 0.0001))
                    .stream()
                    .map(each -> new Sabotage(each.get(0), each.get(1), each.get(2)))
                    .toList();

    /** Where {@code greedy} was published at a redundancy of 6. */
    static final Sabotage COSTLY = new Sabotage(0.5, 0.05, 0.001);

    /** The least of the published shares, 5%. */
    private static final int TRUSTED = Strangers.NODES / 20;

    List<Run> run(String policy, int jobs, long seed) {
        Strangers strangers = new Strangers(seed, node -> node < TRUSTED ? SimGrid.HOME : "guest" + node);
        RandomGenerator random = strangers.random();
        List<SimNode> cheaters = strangers.grid().nodes().stream()
                .skip(TRUSTED)
                .filter(node -> random.nextDouble() < f)
                .toList();
        strangers.cheaters(cheaters);
        cheaters.forEach(node -> node.conduct((job, task, honest) ->
                random.nextDouble() < s ? Conduct.forged(task, random.nextLong(), honest) : honest));
        return Stream.generate(() -> strangers.run(policy, epsilon, Strangers.TASKS))
                .limit(jobs)
                .toList();
    }

    @Override
    public String toString() {
        return "s=%s f=%s ε=%s".formatted(percent(s), percent(f), percent(epsilon));
    }

    static String percent(double share) {
        return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
    }
}
