package org.ciranda.internal.experiments.allocation;

import static org.ciranda.internal.experiments.ExperimentMath.duration;
import static org.ciranda.internal.experiments.ExperimentMath.seconds;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ciranda.internal.protocol.Hardware;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimNode;
import org.ciranda.sim.SimTask;

/**
 * A keeper with no slots, and 93 desktops that lose power now and then, some far more often than others. A seed fixes
 * the machines, the moments at which they fail and the tasks, whatever the policy.
 */
final class FailingNodesScenario {
    static final int NODES = 93;

    /** @param byDeadline whether tasks are submitted earliest deadline first, and not as they come */
    record SchedulerChoice(String name, String policy, boolean byDeadline) {}

    /**
     * The measurements of one job. Times are seconds.
     *
     * @param response until its last result
     * @param bound with no failure, no schedule beats this
     * @param late the share of tasks that missed their deadline
     * @param repeated starts beyond one for each task, as a share of the tasks
     */
    record DeadlineJobResult(double response, double bound, double late, double repeated) {}

    private record TaskWithDeadline(SimTask task, double deadline) {}

    private static final double MIN_TASK_SECONDS = 5;
    private static final double MAX_TASK_SECONDS = 11;
    private static final double MEAN_TASK_SECONDS = (MIN_TASK_SECONDS + MAX_TASK_SECONDS) / 2;
    private static final int PRIORITIES = 5;
    private static final Duration DOWNTIME = Duration.ofSeconds(5);

    /** So that no task is given up. */
    private static final int RETRIES = 100;

    private final SimGrid grid;
    private final RandomGenerator workload;
    private final SimNode keeper;
    private final List<SimNode> desktops = new ArrayList<>();

    /** @param failureRate the chance, for the mean node, of failing during a typical task; each has 0 to twice that */
    FailingNodesScenario(long seed, double failureRate) {
        grid = new SimGrid(seed);
        workload = grid.simulation().random("workload");
        keeper = grid.node("n0").slots(0);
        RandomGenerator machines = grid.simulation().random("machines");
        for (int i = 1; i <= NODES; i++) {
            int megahertz = machines.nextInt(1_300, 2_661);
            SimNode node = grid.node("n" + i).speed(megahertz / 2_000.0).hardware(new Hardware(megahertz, 0, 0));
            desktops.add(node);
            double chance = 2 * failureRate * machines.nextDouble();
            if (chance > 0) {
                scheduleFailure(
                        node, grid.simulation().random("faults " + i), -MEAN_TASK_SECONDS / Math.log1p(-chance));
            }
        }
        grid.settled(NODES + 1);
    }

    /** Submits jobs one after another. */
    List<DeadlineJobResult> run(SchedulerChoice scheduler, int jobs, int tasks) {
        return Stream.generate(() -> runJob(scheduler, tasks)).limit(jobs).toList();
    }

    private DeadlineJobResult runJob(SchedulerChoice scheduler, int count) {
        List<TaskWithDeadline> tasks = IntStream.range(0, count)
                .mapToObj(index -> randomTask(index))
                .sorted(Comparator.comparingDouble(due -> scheduler.byDeadline ? due.deadline : 0))
                .toList();
        SimJob job = grid.job(tasks.stream().map(TaskWithDeadline::task).toList())
                .allocation(scheduler.policy)
                .withEstimates()
                .retries(RETRIES)
                .submit(keeper)
                .await()
                .verify();
        long late = IntStream.range(0, count)
                .filter(index -> seconds(job.response(index)) > tasks.get(index).deadline)
                .count();
        var micros = job.tasks().stream().mapToLong(SimTask::micros).summaryStatistics();
        var speed = desktops.stream().mapToDouble(SimNode::speed).summaryStatistics();
        double bound = Math.max(micros.getSum() / speed.getSum(), micros.getMax() / speed.getMax()) / 1e6;
        return new DeadlineJobResult(
                seconds(job.makespan()), bound, (double) late / count, (double) job.starts() / count - 1);
    }

    /** Priority 1 is due after the longest task's time, and each further one a typical task's time later. */
    private TaskWithDeadline randomTask(int index) {
        SimTask task = new SimTask(index, duration(workload.nextDouble(MIN_TASK_SECONDS, MAX_TASK_SECONDS)));
        return new TaskWithDeadline(task, MAX_TASK_SECONDS + MEAN_TASK_SECONDS * workload.nextInt(PRIORITIES));
    }

    private void scheduleFailure(SimNode node, RandomGenerator faults, double meanUptime) {
        grid.simulation().after(duration(meanUptime * faults.nextExponential()), () -> {
            if (node.isAlive()) {
                node.powerOff();
            }
            grid.simulation().after(DOWNTIME, () -> {
                node.start(List.of(keeper.address()));
                scheduleFailure(node, faults, meanUptime);
            });
        });
    }
}
