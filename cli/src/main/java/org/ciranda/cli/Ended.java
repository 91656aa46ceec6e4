package org.ciranda.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.Outcome;
import org.ciranda.Progress;
import org.ciranda.TaskFailedException;

/** A job that has ended, with every task's outcome in input order. */
record Ended<R>(String job, Progress progress, List<Outcome<R>> outcomes) {
    private static final int FAILURES_SHOWN = 5;

    record Failure(long task, String error) {}

    List<R> results() {
        return outcomes.stream()
                .filter(outcome -> outcome.failure().isEmpty())
                .map(Outcome::result)
                .toList();
    }

    double seconds() {
        return progress.elapsed().toMillis() / 1e3;
    }

    long stolen() {
        return progress.nodes().stream().mapToLong(Progress.Share::stole).sum();
    }

    Map<String, Object> json(Presenter<R> presenter) {
        int failed = failures().size();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("job", job);
        json.put("tasks", outcomes.size());
        json.put("done", outcomes.size() - failed);
        json.put("failed", failed);
        json.put("seconds", seconds());
        json.put("nodes", progress.nodes());
        json.put("notices", progress.notices());
        json.putAll(presenter.extras());
        json.put("results", outcomes.stream().map(each -> row(each, presenter)).toList());
        return json;
    }

    void print(Presenter<R> presenter) {
        List<R> results = results();
        if (!results.isEmpty()) {
            presenter.print(results);
            Terminal.print("");
        }
        Table nodes = new Table("node", "ran", "stole");
        progress.nodes().forEach(share -> nodes.add(Table.brief(share.node()), share.ran(), share.stole()));
        nodes.print();
        Terminal.print("");
        Terminal.print("Job %s: %d of %d tasks done in %s s"
                .formatted(job, results.size(), outcomes.size(), Table.rounded(seconds())));
    }

    void requireSuccess() {
        List<TaskFailedException> failures = failures();
        if (!failures.isEmpty()) {
            failures.stream()
                    .limit(FAILURES_SHOWN)
                    .forEach(failure -> Terminal.note(String.valueOf(failure.getMessage())));
            throw Exit.failed(failures.size() + " of " + outcomes.size() + " tasks have no result");
        }
    }

    private List<TaskFailedException> failures() {
        return outcomes.stream().flatMap(outcome -> outcome.failure().stream()).toList();
    }

    private Object row(Outcome<R> outcome, Presenter<R> presenter) {
        return outcome.failure()
                .<Object>map(failure -> new Failure(failure.index(), failure.details()))
                .orElseGet(() -> presenter.row(outcome.result()));
    }
}
