package org.ciranda.internal.experiments.allocation;

import static org.ciranda.internal.experiments.ExperimentMath.duration;
import static org.ciranda.internal.experiments.ExperimentMath.seconds;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimNode;
import org.ciranda.sim.SimTask;

/**
 * Many transient jobs, submitted at the same moment by as many different nodes, on equal nodes of one slot. The largest job
 * has ten times the tasks of the smallest, and a task takes from 1 to 9 s.
 */
record ManyJobsScenario(int nodes, int jobs, int tasksPerNode) {
    /**
     * @param efficiency the jobs' work, over all the slots' time until the last job had ended
     * @param keeperMessages the most messages a second that one keeper's node received while its job ran
     * @param keeperBusy the share of that time for which its loop was handling them
     */
    record Result(
            long tasks,
            double makespan,
            double efficiency,
            double messagesPerTask,
            double keeperMessages,
            double keeperBusy) {}

    Result run(long seed) {
        SimGrid grid = new SimGrid(seed).settled(nodes);
        RandomGenerator workload = grid.simulation().random("workload");
        double[] sizes = workload.doubles(jobs, 0, 1)
                .map(exponent -> Math.pow(10, exponent))
                .toArray();
        double tasksPerSize =
                (double) nodes * tasksPerNode / Arrays.stream(sizes).sum();
        long before = grid.network().messages();
        List<SimJob> running = new ArrayList<>();
        for (int job = 0; job < jobs; job++) {
            List<SimTask> tasks = IntStream.range(0, (int) (sizes[job] * tasksPerSize))
                    .mapToObj(index -> new SimTask(index, duration(workload.nextDouble(1, 9))))
                    .toList();
            running.add(grid.job(tasks).submit(grid.node("n" + job)));
        }
        running.forEach(job -> job.await().verify());

        double keeperMessages = 0;
        double keeperBusy = 0;
        for (int job = 0; job < jobs; job++) {
            SimNode keeper = grid.node("n" + job);
            double took = seconds(running.get(job).makespan());
            keeperMessages = Math.max(keeperMessages, (double) keeper.messagesReceived() / took);
            keeperBusy = Math.max(keeperBusy, seconds(keeper.loop().busyTime()) / took);
        }
        var micros = running.stream()
                .flatMap(job -> job.tasks().stream())
                .mapToLong(SimTask::micros)
                .summaryStatistics();
        double makespan = running.stream()
                .mapToDouble(job -> seconds(job.makespan()))
                .max()
                .orElseThrow();
        return new Result(
                micros.getCount(),
                makespan,
                (double) micros.getSum() / 1e6 / nodes / makespan,
                (double) (grid.network().messages() - before) / (double) micros.getCount(),
                keeperMessages,
                keeperBusy);
    }
}
