package org.ciranda;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.LogEntry;

/** Counts a job's progress from its log. */
final class Tally {
    private final Map<Id, long[]> shares = new HashMap<>();
    private final List<String> notices = new ArrayList<>();
    private long tasks;
    private boolean complete;
    private long done;
    private long failed;
    private long began;
    private long latest;

    long tasks() {
        return tasks;
    }

    long ended() {
        return done + failed;
    }

    void count(LogEntry entry) {
        if (entry instanceof LogEntry.KeeperStarted started && began == 0) {
            began = started.time();
        } else if (entry instanceof LogEntry.Inputs inputs) {
            tasks = inputs.first() + inputs.count();
            complete = inputs.last();
        } else if (entry instanceof LogEntry.TaskUpdates updates) {
            latest = updates.time();
            updates.outcomes().forEach(this::count);
        } else if (entry instanceof LogEntry.Notice notice) {
            notices.add(notice.text());
        } else if (entry instanceof LogEntry.JobEnded end) {
            latest = end.time();
        }
    }

    Progress progress(String waiting) {
        List<Progress.Share> nodes = shares.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(share -> new Progress.Share(share.getKey().toString(), share.getValue()[0], share.getValue()[1]))
                .toList();
        return new Progress(
                tasks,
                complete,
                done,
                failed,
                Duration.ofNanos(1_000 * Math.max(0, latest - began)),
                waiting,
                nodes,
                List.copyOf(notices));
    }

    private void count(LogEntry.TaskOutcome outcome) {
        if (outcome.error().isEmpty()) {
            done++;
        } else {
            failed++;
        }
        if (outcome.node().isPresent()) {
            long[] share = shares.computeIfAbsent(outcome.node().get(), node -> new long[2]);
            share[0]++;
            share[1] += outcome.stolen() ? 1 : 0;
        }
    }
}
