package org.ciranda.sim;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.ciranda.internal.protocol.JobId;

/** What the machines really did for each job, whatever its keeper believes. */
final class WorkMeter {
    private final Map<JobId, Multiset<Long>> starts = new HashMap<>();
    private final Table<JobId, String, Double> work = HashBasedTable.create();

    void started(JobId job, long task) {
        starts.computeIfAbsent(job, unused -> HashMultiset.create()).add(task);
    }

    void worked(JobId job, long micros, SimNode machine) {
        work.row(job).merge(machine.site(), micros * machine.speed(), Double::sum);
    }

    Multiset<Long> starts(JobId job) {
        return starts.getOrDefault(job, HashMultiset.create());
    }

    Duration work(JobId job) {
        return duration(
                work.row(job).values().stream().mapToDouble(Double::doubleValue).sum());
    }

    Duration work(JobId job, String site) {
        return duration(work.row(job).getOrDefault(site, 0.0));
    }

    private static Duration duration(double micros) {
        return Duration.ofNanos((long) (1_000 * micros));
    }
}
