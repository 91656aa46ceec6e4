package org.ciranda.internal.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.LogEntry;

/** Reads the logs of all the site's jobs, and the list of nodes, so that this peer's listeners hear of them. */
public final class SiteJobsWatcher {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private static final int AT_ONCE = 32;

    private final GridClient client;
    private final Set<JobId> known;
    private final Map<JobId, Submission> following = new HashMap<>();
    private final ResettableTimer again;

    /** @param known jobs that need not be read */
    public SiteJobsWatcher(GridClient client, Set<JobId> known) {
        this.client = client;
        this.known = new HashSet<>(known);
        this.again = new ResettableTimer(client.messenger.loop(), this::look);
    }

    public void look() {
        client.find(Optional.empty(), this::found, reason -> again.after(PAUSE));
    }

    private void found(List<JobReport> jobs) {
        again.after(PAUSE);
        Set<JobId> listed = jobs.stream().map(job -> job.status().id()).collect(Collectors.toSet());
        List.copyOf(following.keySet()).stream()
                .filter(job -> !listed.contains(job))
                .forEach(this::stop);
        for (JobReport job : jobs) {
            JobId id = job.status().id();
            if (job.role() == Role.SERVER
                    && !known.contains(id)
                    && !following.containsKey(id)
                    && following.size() < AT_ONCE) {
                Submission submission = client.attach(job, false, new Reader(id));
                following.put(id, submission);
                submission.readOn();
            }
        }
    }

    private void stop(JobId job) {
        requireNonNull(following.remove(job)).close();
    }

    private final class Reader implements Submission.Listener {
        private final JobId job;

        Reader(JobId job) {
            this.job = job;
        }

        @Override
        public void entries(List<LogEntry> entries) {
            if (Iterables.getLast(entries) instanceof LogEntry.JobEnded) {
                known.add(job);
                stop(job);
            } else {
                requireNonNull(following.get(job)).readOn();
            }
        }

        @Override
        public void waiting(String reason) {}

        @Override
        public void failed(String reason) {}
    }
}
