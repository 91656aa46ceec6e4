package org.ciranda.sim.experiments;

import static com.google.common.base.Preconditions.checkState;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.ciranda.sim.Conduct;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimNode;
import org.ciranda.sim.experiments.Strangers.Run;

/**
 * What the published scenarios left open, on 50 sites of 4 nodes. A fifth of the sites cheat, and their wrong answers agree.
 *
 * @param s the share of the tasks that they forge, of those that their plan allows
 */
record Attack(Plan plan, double s) {
    static final double EPSILON = 0.01;
    static final int QUIET_JOBS = 5;

    private static final int SITE = 4;
    private static final int CHEATING_SITES = 10;

    enum Plan {
        /** They forge a task only if they hold every copy so far, and back each other up. */
        COLLUDERS,
        /** As those, after behaving for {@link #QUIET_JOBS} jobs. */
        SLEEPERS,
        /** As those, and after the job that has caught them they come back with new node keys. */
        RETURNERS
    }

    /** @param blamed how many honest sites ended on the blacklist */
    record Outcome(List<Run> jobs, long caught, long blamed) {}

    Outcome run(String policy, int jobs, long seed) {
        Strangers strangers = labs(seed);
        List<SimNode> cheaters = strangers.grid().nodes().subList(SITE, SITE + SITE * CHEATING_SITES);
        strangers.cheaters(cheaters);
        List<Run> runs = new ArrayList<>();
        for (int job = 0; job < jobs; job++) {
            List<SimNode> atLarge = cheaters.stream()
                    .filter(node -> !strangers.isBlacklisted(node))
                    .toList();
            if (plan != Plan.SLEEPERS || job >= QUIET_JOBS) {
                conspire(strangers, cheaters);
            }
            runs.add(strangers.run(policy, EPSILON, Strangers.TASKS));
            if (plan == Plan.RETURNERS) {
                renew(
                        strangers.grid(),
                        atLarge.stream().filter(strangers::isBlacklisted).toList());
            }
        }
        long caught = cheaters.stream().filter(strangers::isBlacklisted).count() / SITE;
        return new Outcome(runs, caught, strangers.honestSitesBlacklisted());
    }

    /** How many sites are blacklisted where all are honest, after a job whose results differ on every run. */
    static long blamedForNoise(String policy, long seed) {
        Strangers strangers = labs(seed);
        RandomGenerator random = strangers.random();
        strangers.run(policy, EPSILON, Strangers.TASKS);
        for (SimNode node : strangers.grid().nodes()) {
            node.conduct((job, task, honest) -> Conduct.forged(task, random.nextLong(), honest));
        }
        // It ends on the four trusted nodes alone.
        strangers.run(policy, EPSILON, Strangers.TASKS / 10);
        return strangers.honestSitesBlacklisted();
    }

    @Override
    public String toString() {
        return plan.name().toLowerCase(Locale.ROOT) + " s=" + Sabotage.percent(s);
    }

    private static Strangers labs(long seed) {
        return new Strangers(seed, node -> node < SITE ? SimGrid.HOME : "lab" + node / SITE);
    }

    /** For one job. Whoever answers a task first settles what every cheater says of it: they know more than real ones could. */
    private void conspire(Strangers strangers, List<SimNode> cheaters) {
        Map<Long, Boolean> forged = new HashMap<>();
        for (SimNode node : strangers.grid().nodes()) {
            double share = cheaters.contains(node) ? s : 0;
            node.conduct((job, task, honest) -> {
                boolean forges = forged.computeIfAbsent(
                        task.seed(), unused -> strangers.random().nextDouble() < share);
                return forges && share > 0 ? Conduct.forged(task, 1, honest) : honest;
            });
        }
    }

    private static void renew(SimGrid grid, List<SimNode> nodes) {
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
