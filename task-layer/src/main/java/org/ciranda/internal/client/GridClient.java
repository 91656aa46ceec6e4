package org.ciranda.internal.client;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Failure;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.ScatterGather;
import org.ciranda.event.JobState;
import org.ciranda.internal.events.EventSink;
import org.ciranda.internal.membership.ConnectivityCheck;
import org.ciranda.internal.membership.NodeDirectory;
import org.ciranda.internal.protocol.ClientMessages.CancelJob;
import org.ciranda.internal.protocol.ClientMessages.FindJobs;
import org.ciranda.internal.protocol.ClientMessages.ForceKeeper;
import org.ciranda.internal.protocol.ClientMessages.HolderStatus;
import org.ciranda.internal.protocol.ClientMessages.ListYields;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.internal.trust.SiteList;
import org.ciranda.internal.trust.SiteMessages.CompareLists;
import org.jspecify.annotations.Nullable;

/** Starts jobs, finds those of its site, and follows them. */
public final class GridClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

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
    final NodeDirectory directory;
    private final EventSink events;
    private final @Nullable Transients transients;

    public GridClient(Messenger messenger, NodeDirectory directory, EventSink events, @Nullable Transients transients) {
        this.messenger = messenger;
        this.directory = directory;
        this.events = events;
        this.transients = transients;
    }

    public NodeDirectory directory() {
        return directory;
    }

    /** Starts a job whose program is in this peer's chunk store. */
    public Submission submit(JobSpec job, Submission.Listener listener) {
        if (job.durable()) {
            KeeperConnection connection = new KeeperConnection(this, job.id(), listener::waiting);
            DurableJobOpener opener = new DurableJobOpener(this, job, connection::start, listener::failed);
            connection.ifNeverKept(opener::again);
            opener.start();
            return new Submission(connection, true, events, listener, () -> {}).feeding();
        }
        Transients local = requireNonNull(transients, "A client's jobs are durable");
        local.open(job);
        KeeperConnection connection = new KeeperConnection(this, job.id(), listener::waiting);
        connection.start(List.of(messenger.self()));
        return new Submission(connection, true, events, listener, () -> local.close(job.id()));
    }

    /** Follows a job from its first entry, with its results or only to see what happens. */
    public Submission attach(JobReport job, boolean results, Submission.Listener listener) {
        KeeperConnection connection = new KeeperConnection(this, job.status().id(), listener::waiting);
        connection.start(job.nodes());
        return new Submission(connection, results, events, listener, () -> {});
    }

    /** Asks every node of the site about one job, or all. The newest come first. */
    public void find(Optional<JobId> job, Consumer<List<JobReport>> found, Consumer<String> failed) {
        siteNodes(
                nodes -> ScatterGather.from(messenger, nodes, new FindJobs(job), TIMEOUT, answers -> {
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
        KeeperConnection connection = new KeeperConnection(this, job.status().id(), reason -> {});
        connection.start(job.nodes());
        connection.callOnce(
                new CancelJob(connection.job, JobState.CANCELLED, "a user cancelled it"),
                ELECTION,
                reply -> done.run(),
                () -> failed.accept("the job has no keeper: " + job.status().note()));
    }

    /** A running job's latest pauses and moves; none if it has no keeper that answers. */
    public void yields(JobReport job, Consumer<List<LogEntry.Yielded>> listed) {
        job.keeper()
                .ifPresentOrElse(
                        keeper -> messenger.ask(
                                keeper,
                                new ListYields(job.status().id()),
                                TIMEOUT,
                                yields -> listed.accept(yields.latest()),
                                failure -> listed.accept(List.of())),
                        () -> listed.accept(List.of()));
    }

    /** @param known addresses to dial besides the live nodes' */
    public void checkUp(List<String> known, Consumer<ConnectivityCheck.Result> done, Consumer<String> failed) {
        directory.nodes(nodes -> new ConnectivityCheck(messenger, done).start(nodes, known), failed);
    }

    /** Has the holder with the most complete log go on without a majority. */
    public void force(JobReport job, Runnable done, Consumer<String> failed) {
        HolderStatus best = Collections.max(
                job.holdings(), Comparator.comparingLong(HolderStatus::term).thenComparingLong(HolderStatus::length));
        messenger.ask(
                best.node(),
                new ForceKeeper(job.status().id()),
                TIMEOUT,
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
        messenger.ask(nodes.next(), request, TIMEOUT, answered, failure -> {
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
                nodes -> ScatterGather.from(
                        messenger,
                        nodes.stream().map(NodeInfo::peer).limit(FIRST_TO_HEAR).toList(),
                        new CompareLists(list),
                        TIMEOUT,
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
