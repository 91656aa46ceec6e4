package org.ciranda.internal.experiments.allocation;

import static org.ciranda.internal.experiments.ExperimentMath.duration;
import static org.ciranda.internal.experiments.ExperimentMath.seconds;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimTask;

/**
 * One transient job on nodes of one slot. A seed fixes the machines, their ids and the tasks, whatever the policy. The
 * policy is told nothing in advance: no node declares its speed, and no task its cost.
 *
 * @param length draws a task's seconds on a machine of speed 1
 * @param betweenLabs the latency, one way, between the odd nodes and the even ones
 */
record AllocationScenario(
        Function<RandomGenerator, List<Double>> speeds,
        int tasks,
        ToDoubleFunction<RandomGenerator> length,
        Duration betweenLabs) {
    static final Duration LAN_LATENCY = Duration.ofNanos(250_000);

    /**
     * The measurements of one job. Times are seconds.
     *
     * @param bound no schedule beats this: total work over total speed, or the longest task on the fastest machine
     * @param work of the tasks, on a machine of speed 1
     * @param wasted what the machines did beyond that
     * @param stolen the tasks whose outcome came from a thief
     */
    record AllocationResult(double makespan, double bound, double work, double wasted, long stolen, long messages) {
        double overBound() {
            return makespan / bound;
        }

        double speedUp() {
            return work / makespan;
        }

        double wastedPercent() {
            return 100 * wasted / work;
        }
    }

    /** Leite's (2010): machines of 1.3 to 2.66 GHz, of which 2 GHz is speed 1, and 270 tasks in 32.5 minutes. */
    static AllocationScenario desktops(int nodes, int tasks) {
        return new AllocationScenario(
                random -> random.doubles(nodes, 1.3 / 2, 2.66 / 2).boxed().toList(),
                tasks,
                logNormal(32.5 * 60 / 270),
                LAN_LATENCY);
    }

    static AllocationScenario uneven(Duration betweenLabs) {
        List<Double> speeds =
                Stream.of(1, 1, 1, 1, 2, 2, 4, 8).map(slower -> 1.0 / slower).toList();
        return new AllocationScenario(random -> speeds, 270, logNormal(0.1), betweenLabs);
    }

    /** Equal machines, with a hundred tasks of 10 s for each. */
    static AllocationScenario equalMachines(int nodes) {
        return new AllocationScenario(
                random -> Collections.nCopies(nodes, 1.0), 100 * nodes, random -> 10, LAN_LATENCY);
    }

    AllocationResult run(String policy, long seed) {
        SimGrid grid = new SimGrid(seed);
        List<Double> machines = speeds.apply(grid.simulation().random("speeds"));

        RandomGenerator workload = grid.simulation().random("workload");
        List<SimTask> taskList = IntStream.range(0, tasks)
                .mapToObj(index -> new SimTask(index, duration(length.applyAsDouble(workload))))
                .toList();
        build(grid, machines);

        long before = grid.network().messages();
        SimJob job = grid.job(taskList)
                .allocation(policy)
                .submit(grid.node("n0"))
                .await()
                .verify();
        long messages = grid.network().messages() - before;
        // The work of cancelled copies is counted only once they have stopped.
        grid.run(Duration.ofSeconds(1));

        var micros = taskList.stream().mapToLong(SimTask::micros).summaryStatistics();
        var speed = machines.stream().mapToDouble(each -> each).summaryStatistics();
        double work = micros.getSum() / 1e6;
        double bound = Math.max(work / speed.getSum(), micros.getMax() / 1e6 / speed.getMax());
        return new AllocationResult(
                seconds(job.makespan()), bound, work, seconds(job.work()) - work, job.stolen(), messages);
    }

    private void build(SimGrid grid, List<Double> machines) {
        for (int i = 0; i < machines.size(); i++) {
            grid.node("n" + i).speed(machines.get(i));
        }
        grid.settled(machines.size());
        if (!betweenLabs.equals(LAN_LATENCY)) {
            Set<String> odd = IntStream.iterate(1, i -> i < machines.size(), i -> i + 2)
                    .mapToObj(i -> "n" + i)
                    .collect(Collectors.toSet());
            grid.network().latency((from, to) -> odd.contains(from) == odd.contains(to) ? LAN_LATENCY : betweenLabs);
        }
    }

    private static ToDoubleFunction<RandomGenerator> logNormal(double mean) {
        return random -> mean * Math.exp(random.nextGaussian() - 0.5);
    }
}
