package org.ciranda.sim;

import java.time.Duration;

/** Makes tasks compete with their machines' owners, from now on: one that is not paused gets only what the owner leaves. */
public final class Rivalry {
    private static final Duration STEP = Duration.ofMillis(250);

    /** What Linux gives the lowest priority against the usual one, whose weights are 15 and 1024. */
    private static final double CRUMBS = 15.0 / (15 + 1024);

    private final SimGrid grid;
    private double owners;
    private double contested;

    public Rivalry(SimGrid grid) {
        this.grid = grid;
        step();
    }

    /** The part of the owners' processor time for which a running task competed. */
    public double contested() {
        return owners == 0 ? 0 : contested / owners;
    }

    private void step() {
        long second = grid.simulation().elapsed().toSeconds();
        for (SimNode node : grid.nodes()) {
            double owner = node.owner().at(second).stream()
                    .mapToDouble(program -> program.use().cpu())
                    .sum();
            double tasks = node.isAlive() ? node.runner().use(0).cpu() : 0;
            double overlap = Math.min(1, owner) + tasks - 1;
            owners += owner;
            if (overlap > 0) {
                contested += overlap;
                node.runner().delay((long) ((double) STEP.toNanos() * (1 - CRUMBS) * overlap / tasks));
            }
        }
        grid.simulation().after(STEP, this::step);
    }
}
