package org.ciranda.cli.jobs;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.ciranda.TaskInfo;
import org.ciranda.cli.common.JobReference;
import org.ciranda.cli.output.Terminal;
import org.ciranda.history.HistoryException;
import org.ciranda.history.YieldSummary;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        description = "Show why a job waits, which tasks have run longest, what has failed, and on which nodes.")
public final class StatusCommand extends JobQueryCommand {
    @Override
    protected void run() throws IOException {
        JobSource source = anySource();
        Optional<JobSource> tasks = Optional.of(source);
        Optional<JobSource> pauses = tasks;
        if (source instanceof LiveJob live && live.info().keeper().isEmpty()) {
            pauses = recordedIfAtHand(live.info().id());
            tasks = live.info().hasTasks() ? tasks : pauses.filter(recorded -> isAbreast(recorded.job(), live.job()));
        }
        StatusReport report =
                report(source, tasks, pauses.map(JobSource::yields).orElse(List.of()));
        if (json) {
            Terminal.printJson(report);
        } else {
            report.print();
        }
    }

    /** A history that stopped following the job would list tasks as running or waiting that have ended since. */
    private static boolean isAbreast(JobListing recorded, JobListing live) {
        return recorded.done() + recorded.failed() >= live.done() + live.failed();
    }

    private static StatusReport report(JobSource source, Optional<JobSource> tasks, List<YieldSummary> yields) {
        JobListing job = source.job();
        TaskDigest digest =
                new TaskDigest(yields.stream().map(YieldSummary::task).collect(toSet()));
        tasks.ifPresent(its -> its.tasks(digest));
        if (source instanceof LiveJob live
                && job.note().isEmpty()
                && digest.count(TaskInfo.State.RUNNING) == 0
                && digest.count(TaskInfo.State.WAITING) > 0) {
            job = job.withNote(live.describeTurn());
        }
        Set<String> named = Stream.of(
                        Stream.of(job.keeper()),
                        job.holders().stream(),
                        yields.stream().map(YieldSummary::node))
                .flatMap(ids -> ids)
                .filter(id -> !id.isEmpty())
                .collect(toSet());
        // The tasks still know the names of nodes that have gone.
        Map<String, String> names = new HashMap<>(Maps.filterKeys(digest.nodeNames(), named::contains));
        if (!names.keySet().containsAll(named)) {
            source.nodeNames(named).forEach(names::putIfAbsent);
        }
        return new StatusReport(
                job,
                digest.count(TaskInfo.State.RUNNING),
                digest.count(TaskInfo.State.WAITING),
                digest.count(TaskInfo.State.CANCELLED),
                tasks.map(JobSource::notices).orElse(List.of()),
                digest.longestRunning(),
                digest.failures(),
                digest.nodes(),
                yields.stream()
                        .map(each -> new YieldSummary(
                                each.time(), digest.numberOf(each.task()), each.node(), each.action(), each.reason()))
                        .toList(),
                names);
    }

    /** The grid has answered, so a database that does not is no reason to fail. */
    private Optional<JobSource> recordedIfAtHand(String id) throws IOException {
        try {
            return recorded(new JobReference(id));
        } catch (HistoryException e) {
            Terminal.note("Pauses and moves are not shown: " + e.getMessage());
            return Optional.empty();
        }
    }
}
