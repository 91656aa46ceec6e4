package org.ciranda.internal.experiments.sabotage;

import static com.google.common.base.Preconditions.checkState;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.ciranda.internal.experiments.sabotage.GridWithGuests.VerificationResult;
import org.ciranda.sim.NodeBehaviour;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimNode;

/**
 * An attack that the published scenarios do not cover, on 50 sites of 4 nodes. A fifth of the sites cheat, and their
 * wrong answers agree.
 *
 * @param forgedShare the share that the cheaters forge, of the tasks that their strategy lets them
 */
record CollusionAttack(Strategy strategy, double forgedShare) {
    static final double EPSILON = 0.01;
    static final int HONEST_JOBS = 5;

    private static final int NODES_PER_SITE = 4;
    private static final int CHEATING_SITES = 10;

    enum Strategy {
        /** They forge a task only if they hold every copy so far, and back each other up. */
        COLLUDERS,
        /** Colluders that are honest for the first {@link #HONEST_JOBS} jobs. */
        SLEEPERS,
        /** Colluders that come back with new node keys after the job that caught them. */
        RETURNERS
    }

    /** @param honestBlacklisted how many honest sites ended on the blacklist */
    record AttackOutcome(List<VerificationResult> jobs, long caught, long honestBlacklisted) {}

    AttackOutcome run(String policy, int jobs, long seed) {
        GridWithGuests guests = newGrid(seed);
        List<SimNode> cheaters =
                guests.grid().nodes().subList(NODES_PER_SITE, NODES_PER_SITE + NODES_PER_SITE * CHEATING_SITES);
        guests.setCheaters(cheaters);
        List<VerificationResult> runs = new ArrayList<>();
        for (int job = 0; job < jobs; job++) {
            List<SimNode> atLarge = cheaters.stream()
                    .filter(node -> !guests.isBlacklisted(node))
                    .toList();
            if (strategy != Strategy.SLEEPERS || job >= HONEST_JOBS) {
                collude(guests, cheaters);
            }
            runs.add(guests.run(policy, EPSILON, GridWithGuests.TASKS));
            if (strategy == Strategy.RETURNERS) {
                rejoinWithNewKeys(
                        guests.grid(),
                        atLarge.stream().filter(guests::isBlacklisted).toList());
            }
        }
        long caught = cheaters.stream().filter(guests::isBlacklisted).count() / NODES_PER_SITE;
        return new AttackOutcome(runs, caught, guests.honestSitesBlacklisted());
    }

    /** How many sites are blacklisted where all are honest, after a job whose results differ on every run. */
    static long blacklistedByNondeterminism(String policy, long seed) {
        GridWithGuests guests = newGrid(seed);
        RandomGenerator random = guests.random();
        guests.run(policy, EPSILON, GridWithGuests.TASKS);
        for (SimNode node : guests.grid().nodes()) {
            node.behaviour((job, task, honest) -> NodeBehaviour.forged(task, random.nextLong(), honest));
        }
        // The job finishes on the four trusted nodes alone.
        guests.run(policy, EPSILON, GridWithGuests.TASKS / 10);
        return guests.honestSitesBlacklisted();
    }

    @Override
    public String toString() {
        return strategy.name().toLowerCase(Locale.ROOT) + " s=" + SabotageScenario.percent(forgedShare);
    }

    private static GridWithGuests newGrid(long seed) {
        return new GridWithGuests(seed, node -> node < NODES_PER_SITE ? SimGrid.HOME : "lab" + node / NODES_PER_SITE);
    }

    /**
     * Makes the cheaters agree for one job. The first node to answer a task decides what every cheater says of it,
     * which is more coordination than real cheaters could have.
     */
    private void collude(GridWithGuests guests, List<SimNode> cheaters) {
        Map<Long, Boolean> forged = new HashMap<>();
        for (SimNode node : guests.grid().nodes()) {
            double share = cheaters.contains(node) ? forgedShare : 0;
            node.behaviour((job, task, honest) -> {
                boolean forges = forged.computeIfAbsent(
                        task.seed(), unused -> guests.random().nextDouble() < share);
                return forges && share > 0 ? NodeBehaviour.forged(task, 1, honest) : honest;
            });
        }
    }

    private static void rejoinWithNewKeys(SimGrid grid, List<SimNode> nodes) {
        for (SimNode node : nodes) {
            node.kill();
            node.wipe();
            node.start(grid.invite());
            checkState(
                    grid.simulation().runUntil(node::isOnRing, Duration.ofMinutes(1)),
                    "%s could not rejoin",
                    node.name());
        }
    }
}
