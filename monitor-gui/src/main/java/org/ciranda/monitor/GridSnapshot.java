package org.ciranda.monitor;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.ciranda.history.History;
import org.ciranda.history.JobSummary;
import org.ciranda.history.NodeStatus;
import org.ciranda.history.Status;
import org.ciranda.history.Steal;

/**
 * The whole grid, as the history has it at one moment.
 *
 * @param nodes in ring order
 * @param queue the jobs that have not ended, oldest first
 */
record GridSnapshot(List<GridNode> nodes, List<JobSummary> queue, List<RecentSteal> steals) {
    static final long STEAL_SHOWN_FOR = TimeUnit.SECONDS.toMicros(10);

    /** Each job costs a query a second, so only the newest jobs' steals are read. */
    private static final int MAX_JOBS_WITH_STEALS = 20;

    record RecentSteal(String thief, String victim, long age) {}

    static GridSnapshot read(History history, List<JobSummary> newest) {
        long now = System.currentTimeMillis() * 1000;
        List<JobSummary> queue =
                newest.stream().filter(job -> job.status() == Status.RUNNING).toList();
        List<NodeStatus> nodes = history.nodes();
        List<JobSummary> active = newest.stream()
                .filter(job -> job.silence() < STEAL_SHOWN_FOR
                        && timeOf(job, now) < job.started() + job.elapsed() + STEAL_SHOWN_FOR)
                .limit(MAX_JOBS_WITH_STEALS)
                .toList();
        List<RecentSteal> steals = new ArrayList<>();
        for (JobSummary job : active) {
            long time = timeOf(job, now);
            for (Steal steal : history.steals(job.id(), time - STEAL_SHOWN_FOR)) {
                steals.add(new RecentSteal(steal.thief(), steal.victim(), Math.max(0, time - steal.time())));
            }
        }
        steals.sort(Comparator.comparingLong(RecentSteal::age));
        return new GridSnapshot(GridNode.of(nodes, now), Lists.reverse(queue), steals);
    }

    /** The time on the clock of a job's keeper. Once the job has ended, ours has to stand in for it. */
    private static long timeOf(JobSummary job, long now) {
        return job.status() == Status.RUNNING ? job.started() + job.elapsed() : now;
    }
}
