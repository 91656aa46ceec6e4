package org.ciranda;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.comm.Id;
import org.ciranda.task.log.Entry;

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

    void count(Entry entry) {
        if (entry instanceof Entry.Kept kept && began == 0) {
            began = kept.time();
        } else if (entry instanceof Entry.Inputs inputs) {
            tasks = inputs.first() + inputs.count();
            complete = inputs.last();
        } else if (entry instanceof Entry.Progress progress) {
            latest = progress.time();
            progress.verdicts().forEach(this::count);
        } else if (entry instanceof Entry.Notice notice) {
            notices.add(notice.text());
        } else if (entry instanceof Entry.Ended end) {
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

    private void count(Entry.Verdict verdict) {
        if (verdict.error().isEmpty()) {
            done++;
        } else {
            failed++;
        }
        if (verdict.node().isPresent()) {
            long[] share = shares.computeIfAbsent(verdict.node().get(), node -> new long[2]);
            share[0]++;
            share[1] += verdict.stolen() ? 1 : 0;
        }
    }
}
