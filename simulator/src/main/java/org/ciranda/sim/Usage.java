package org.ciranda.sim;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.ciranda.task.JobId;

/** What the machines really did for each job, whatever its keeper believes. */
final class Usage {
    private final Map<JobId, Multiset<Long>> starts = new HashMap<>();
    private final Map<JobId, Double> work = new HashMap<>();

    void started(JobId job, long task) {
        starts.computeIfAbsent(job, unused -> HashMultiset.create()).add(task);
    }

    void worked(JobId job, long micros, double speed) {
        work.merge(job, micros * speed, Double::sum);
    }

    Multiset<Long> starts(JobId job) {
        return starts.getOrDefault(job, HashMultiset.create());
    }

    Duration work(JobId job) {
        return Duration.ofNanos((long) (1_000 * work.getOrDefault(job, 0.0)));
    }
}
