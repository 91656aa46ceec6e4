package org.ciranda.task.submit;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Failure;
import org.ciranda.comm.Gather;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.event.JobState;
import org.ciranda.task.EventSink;
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.log.Entry;
import org.ciranda.task.log.JobMessages.AskYields;
import org.ciranda.task.log.JobMessages.Cancel;
import org.ciranda.task.log.JobMessages.Find;
import org.ciranda.task.log.JobMessages.Force;
import org.ciranda.task.log.JobMessages.Holding;
import org.ciranda.task.roster.Checkup;
import org.ciranda.task.roster.Directory;
import org.ciranda.task.site.SiteList;
import org.ciranda.task.site.SiteMessages.CompareLists;
import org.jspecify.annotations.Nullable;

/** Starts jobs, finds those of its site, and follows them. */
public final class Submitter {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** Time enough for holders that have a majority to choose a keeper. */
    private static final Duration ELECTION = Duration.ofSeconds(10);

    /** How many nodes are given a new list of sites directly. */
    private static final int FIRST_TO_HEAR = 32;

    /** A node's way to keep a job in its own memory. */
    public interface Transients {
        void open(JobSpec job);

        void close(JobId job);
    }

    final Messenger messenger;
    final Directory directory;
    private final EventSink events;
    private final @Nullable Transients transients;

    public Submitter(Messenger messenger, Directory directory, EventSink events, @Nullable Transients transients) {
        this.messenger = messenger;
        this.directory = directory;
        this.events = events;
        this.transients = transients;
    }

    public Directory directory() {
        return directory;
    }

    /** Starts a job whose program is in this peer's chunk store. */
    public Submission submit(JobSpec job, Submission.Listener listener) {
        if (job.durable()) {
            KeeperLink link = new KeeperLink(this, job.id(), listener::waiting);
            Opening opening = new Opening(this, job, link::start, listener::failed);
            link.ifNeverKept(opening::again);
            opening.start();
            return new Submission(link, true, events, listener, () -> {}).feeding();
        }
        Transients local = requireNonNull(transients, "A client's jobs are durable");
        local.open(job);
        KeeperLink link = new KeeperLink(this, job.id(), listener::waiting);
        link.start(List.of(messenger.self()));
        return new Submission(link, true, events, listener, () -> local.close(job.id()));
    }

    /** Follows a job from its first entry, with its results or only to see what happens. */
    public Submission attach(JobReport job, boolean results, Submission.Listener listener) {
        KeeperLink link = new KeeperLink(this, job.status().id(), listener::waiting);
        link.start(job.nodes());
        return new Submission(link, results, events, listener, () -> {});
    }

    /** Asks every node of the site about one job, or all. The newest come first. */
    public void find(Optional<JobId> job, Consumer<List<JobReport>> found, Consumer<String> failed) {
        siteNodes(
                nodes -> Gather.from(messenger, nodes, new Find(job), PATIENCE, answers -> {
                    if (answers.isEmpty()) {
                        failed.accept("no node of the site answers");
                    } else {
                        found.accept(JobReport.merge(answers.values()));
                    }
                }),
                failed);
    }

    /** Cancels a job, unless it stays without a keeper for long. */
    public void cancel(JobReport job, Runnable done, Consumer<String> failed) {
        KeeperLink link = new KeeperLink(this, job.status().id(), reason -> {});
        link.start(job.nodes());
        link.callOnce(
                new Cancel(link.job, JobState.CANCELLED, "a user cancelled it"),
                ELECTION,
                reply -> done.run(),
                () -> failed.accept("the job has no keeper: " + job.status().note()));
    }

    /** A running job's latest pauses and moves; none if it has no keeper that answers. */
    public void yields(JobReport job, Consumer<List<Entry.Yielded>> listed) {
        job.keeper()
                .ifPresentOrElse(
                        keeper -> messenger.ask(
                                keeper,
                                new AskYields(job.status().id()),
                                PATIENCE,
                                yields -> listed.accept(yields.latest()),
                                failure -> listed.accept(List.of())),
                        () -> listed.accept(List.of()));
    }

    /** @param known addresses to dial besides the live nodes' */
    public void checkUp(List<String> known, Consumer<Checkup.Result> done, Consumer<String> failed) {
        directory.nodes(nodes -> new Checkup(messenger, done).start(nodes, known), failed);
    }

    /** Has the holder with the most complete log go on without a majority. */
    public void force(JobReport job, Runnable done, Consumer<String> failed) {
        Holding best = Collections.max(
                job.holdings(), Comparator.comparingLong(Holding::epoch).thenComparingLong(Holding::length));
        messenger.ask(
                best.node(),
                new Force(job.status().id()),
                PATIENCE,
                reply -> done.run(),
                failure -> failed.accept(failure.reason()));
    }

    /** Asks one node of the site after another, until one answers or refuses. */
    public <R extends Record> void askSite(Request<R> request, Consumer<R> answered, Consumer<Failure> failed) {
        siteNodes(
                nodes -> askInTurn(
                        nodes.stream()
                                .sorted(Comparator.comparing(node -> !node.equals(messenger.self())))
                                .iterator(),
                        request,
                        answered,
                        failed),
                reason -> failed.accept(new Failure(Failure.Kind.UNREACHABLE, reason)));
    }

    private <R extends Record> void askInTurn(
            Iterator<Peer> nodes, Request<R> request, Consumer<R> answered, Consumer<Failure> failed) {
        if (!nodes.hasNext()) {
            failed.accept(new Failure(Failure.Kind.UNREACHABLE, "no node of the site answers"));
            return;
        }
        messenger.ask(nodes.next(), request, PATIENCE, answered, failure -> {
            if (failure.kind() == Failure.Kind.REFUSED) {
                failed.accept(failure);
            } else {
                askInTurn(nodes, request, answered, failed);
            }
        });
    }

    /** Gives some nodes a list of sites, which they pass on. */
    public void publish(SiteList list, Runnable done, Consumer<String> failed) {
        directory.nodes(
                nodes -> Gather.from(
                        messenger,
                        nodes.stream().map(NodeInfo::peer).limit(FIRST_TO_HEAR).toList(),
                        new CompareLists(list),
                        PATIENCE,
                        answers -> done.run()),
                failed);
    }

    private void siteNodes(Consumer<List<Peer>> listed, Consumer<String> failed) {
        Id site = messenger.self().site();
        directory.nodes(
                nodes -> listed.accept(nodes.stream()
                        .map(NodeInfo::peer)
                        .filter(peer -> peer.site().equals(site))
                        .toList()),
                failed);
    }
}
