package org.ciranda.internal.experiments.sabotage;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ciranda.internal.experiments.sabotage.GridWithGuests.VerificationResult;
import org.ciranda.sim.NodeBehaviour;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimNode;

/**
 * One of Oliveira's (2007) scenarios. Each guest is a site of its own, and no two wrong answers agree.
 *
 * @param forgedShare the share of its tasks that a cheater forges
 * @param cheaterShare the chance that a guest is a cheater
 */
record SabotageScenario(double forgedShare, double cheaterShare, double epsilon) {
    static final List<SabotageScenario> ALL =
            Lists.cartesianProduct(List.of(0.25, 0.5, 1.0), List.of(0.05, 0.2, 0.7), List.of(0.01, 0.001, 0.0001))
                    .stream()
                    .map(each -> new SabotageScenario(each.get(0), each.get(1), each.get(2)))
                    .toList();

    /** Where {@code greedy} was published at a redundancy of 6. */
    static final SabotageScenario COSTLY = new SabotageScenario(0.5, 0.05, 0.001);

    /** The least of the published shares, 5%. */
    private static final int TRUSTED_NODES = GridWithGuests.NODES / 20;

    List<VerificationResult> run(String policy, int jobs, long seed) {
        GridWithGuests guests = new GridWithGuests(seed, node -> node < TRUSTED_NODES ? SimGrid.HOME : "guest" + node);
        RandomGenerator random = guests.random();
        List<SimNode> cheaters = guests.grid().nodes().stream()
                .skip(TRUSTED_NODES)
                .filter(node -> random.nextDouble() < cheaterShare)
                .toList();
        guests.setCheaters(cheaters);
        cheaters.forEach(node -> node.behaviour((job, task, honest) ->
                random.nextDouble() < forgedShare ? NodeBehaviour.forged(task, random.nextLong(), honest) : honest));
        return Stream.generate(() -> guests.run(policy, epsilon, GridWithGuests.TASKS))
                .limit(jobs)
                .toList();
    }

    @Override
    public String toString() {
        return "s=%s f=%s ε=%s".formatted(percent(forgedShare), percent(cheaterShare), percent(epsilon));
    }

    static String percent(double share) {
        return BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
    }
}
