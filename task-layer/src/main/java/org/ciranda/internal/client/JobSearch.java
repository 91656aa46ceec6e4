package org.ciranda.internal.client;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.membership.NodeDirectory;
import org.ciranda.internal.membership.NodeList;
import org.ciranda.internal.protocol.ClientMessages.FindJobs;
import org.ciranda.internal.protocol.ClientMessages.FoundJobs;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.JobId;

/**
 * Asks a site about its jobs. For one job it asks the nodes after the job's key, and then the holders and the keeper that
 * those name. The whole site is asked only if that fails, or if all jobs are wanted.
 */
final class JobSearch {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** Once a node that serves the job has answered, the others get this long. A frozen node then delays nobody. */
    private static final Duration STRAGGLER_TIMEOUT = Duration.ofMillis(200);

    private final Messenger messenger;
    private final NodeDirectory directory;
    private final Optional<JobId> job;
    private final Consumer<List<JobReport>> found;
    private final Consumer<String> failed;
    private final ResettableTimer deadline;
    private final Set<Peer> asked = new HashSet<>();
    private final Map<Id, FoundJobs> answers = new LinkedHashMap<>();
    private int unanswered;
    private boolean askedWholeSite;
    private boolean ended;

    JobSearch(
            Messenger messenger,
            NodeDirectory directory,
            Optional<JobId> job,
            Consumer<List<JobReport>> found,
            Consumer<String> failed) {
        this.messenger = messenger;
        this.directory = directory;
        this.job = job;
        this.found = found;
        this.failed = failed;
        this.deadline = new ResettableTimer(messenger.loop(), this::finish);
    }

    void start() {
        if (job.isPresent()) {
            directory.nodesFrom(job.get().key(), this::askAll, failed);
        } else {
            askWholeSite();
        }
    }

    private void askWholeSite() {
        directory.nodes(nodes -> askAll(new NodeList(nodes, true)), failed);
    }

    private void askAll(NodeList list) {
        askedWholeSite = list.complete();
        list.nodes().forEach(node -> ask(node.peer()));
        continueIfAllAnswered();
    }

    private void ask(Peer node) {
        if (!ended && messenger.isOfOwnSite(node) && asked.add(node)) {
            unanswered++;
            messenger.ask(
                    node,
                    new FindJobs(job),
                    TIMEOUT,
                    answer -> {
                        answered(node, answer);
                        unanswered--;
                        continueIfAllAnswered();
                    },
                    failure -> {
                        unanswered--;
                        continueIfAllAnswered();
                    });
        }
    }

    private void answered(Peer node, FoundJobs answer) {
        answers.put(node.id(), answer);
        if (!askedWholeSite) {
            answer.keeper().ifPresent(this::ask);
            answer.jobs().forEach(status -> status.holders().forEach(this::ask));
        }
        if (job.isPresent() && answer.jobs().stream().anyMatch(status -> status.role() == Role.SERVES_LOG)) {
            deadline.within(STRAGGLER_TIMEOUT);
        }
    }

    private void continueIfAllAnswered() {
        if (ended || unanswered > 0) {
            return;
        }
        if (askedWholeSite || JobReport.merge(answers.values()).stream().anyMatch(JobSearch::isConclusive)) {
            finish();
        } else {
            askWholeSite();
        }
    }

    /** Whether no other node could know better. */
    private static boolean isConclusive(JobReport report) {
        return report.role() == Role.KNOWS_END ? report.resultsAreGone() : !report.lacksMajority();
    }

    private void finish() {
        ended = true;
        deadline.close();
        if (answers.isEmpty()) {
            failed.accept("no node of the site answers");
        } else {
            found.accept(JobReport.merge(answers.values()));
        }
    }
}
