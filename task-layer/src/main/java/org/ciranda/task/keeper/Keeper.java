package org.ciranda.task.keeper;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Done;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Pass;
import org.ciranda.comm.Reply;
import org.ciranda.event.JobState;
import org.ciranda.task.EventSink;
import org.ciranda.task.JobSpec;
import org.ciranda.task.JobStatus;
import org.ciranda.task.TaskMessages;
import org.ciranda.task.TaskMessages.Close;
import org.ciranda.task.log.Entry;
import org.ciranda.task.log.JobLog;
import org.ciranda.task.log.JobMessages.Cancel;
import org.ciranda.task.log.JobMessages.CancelTask;
import org.ciranda.task.log.JobMessages.Feed;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.policy.VerificationPolicy;
import org.ciranda.task.roster.Roster;
import org.ciranda.task.run.Runner;
import org.ciranda.task.site.Book;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one job. Each message changes its state, and one later pass places tasks, logs and sends for them all. */
public final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);

    private static final int NODES_AT_QUICKEST_BEAT = 500;
    private static final int BEATS_PER_SETTLEMENT = 4;

    /** How long a job with nothing left to run waits for a submitter that has not sent all its inputs. */
    private static final Duration ABANDONED = Duration.ofMinutes(10);

    /** What a keeper needs of its node. */
    public record Host(
            Messenger messenger,
            RandomGenerator random,
            Roster roster,
            Book book,
            Policies policies,
            SharingPolicy sharing,
            Runner runner,
            EventSink events) {}

    private final Messenger messenger;
    private final JobSpec job;
    private final JobLog log;
    private final Consumer<String> broken;
    private final Docket docket;
    private final Journal journal;
    private final JobNodes nodes;
    private final Window window;
    private final Leases leases;
    private final Comparer comparer;
    private final Ballots ballots;
    private final Outcomes outcomes;
    private final Allocation allocation;
    private final Reception reception;
    private final Pass pass;
    private final Alarm beat;
    private final boolean takenOver;
    private final List<Runnable> onStop = new ArrayList<>();
    private Runnable onCommit = () -> {};
    private @Nullable JobStatus end;
    private boolean closed;
    private long beats;
    private long unfedMillis;

    /**
     * Takes over a log, new or not.
     *
     * @param broken hears when the log cannot be read, after which this node cannot keep the job
     */
    public static void start(Host host, JobLog log, Consumer<Keeper> started, Consumer<String> broken) {
        Messenger messenger = host.messenger;
        Consumer<Replay> replayed = past -> {
            Keeper keeper = new Keeper(host, log, past, broken);
            started.accept(keeper);
            keeper.resume(host, past);
        };
        new Replay(log, host.events, replayed, broken)
                .start(new Entry.Kept(
                        messenger.loop().wallMicros(), messenger.self().id()));
    }

    private Keeper(Host host, JobLog log, Replay past, Consumer<String> broken) {
        this.messenger = host.messenger;
        this.job = past.job();
        this.log = log;
        this.broken = broken;
        takenOver = past.keepers > 1 && past.tasks > 0;
        docket = Docket.of(host, log, past);
        journal = docket.journal();
        nodes = docket.nodes();
        window = docket.window();
        leases = docket.leases();
        comparer = new Comparer(messenger.loop(), () -> host.runner.open(past.job()), this::handle);
        ballots = new Ballots(docket, host, comparer);
        outcomes = new Outcomes(past, docket, ballots);
        allocation = new Allocation(docket, host, ballots);
        reception = new Reception(this, docket, outcomes);
        pass = new Pass(messenger.loop(), this::pass);
        beat = new Alarm(messenger.loop(), () -> handle(this::beat));
    }

    public JobSpec job() {
        return job;
    }

    public JobLog log() {
        return log;
    }

    public Reception reception() {
        return reception;
    }

    public JobStatus status() {
        return end != null
                ? end
                : status(JobState.RUNNING, nodes.whyNoneIsEligible().orElseGet(allocation::whyStuck));
    }

    /** The latest pauses and moves, oldest first. */
    public List<Entry.Yielded> yields() {
        return docket.pauses().latest();
    }

    public void onCommit(Runnable listener) {
        onCommit = listener;
    }

    public void feed(Feed feed, Reply<Done> reply) {
        unfedMillis = 0;
        if (!handle(() -> window.feed(feed, leases.now(), reply))) {
            reply.send(new Done());
        }
    }

    public void cancel(Cancel cancel, Reply<Done> reply) {
        handle(() -> end(cancel.state(), cancel.cause()));
        confirm(reply);
    }

    public void cancel(CancelTask cancel, Reply<Done> reply) {
        handle(() -> Optional.ofNullable(window.find(cancel.task())).ifPresent(outcomes::cancel));
        confirm(reply);
    }

    /** Stops keeping the job, which another keeper may take over. */
    public void close() {
        closed = true;
        stop();
    }

    boolean isOver() {
        return end != null;
    }

    private void resume(Host host, Replay past) {
        log.onCommit(this::committed);
        if (past.end != null) {
            end = past.end.status();
            log.ended(past.endPosition, end);
            return;
        }
        VerificationPolicy verification;
        AllocationPolicy placement;
        try {
            verification =
                    host.policies.named(VerificationPolicy.class, job.terms().verification());
            placement = host.policies.named(AllocationPolicy.class, job.terms().allocation());
        } catch (RuntimeException e) {
            handle(() -> end(
                    JobState.FAILED, "its keeper, node " + messenger.self() + ", lacks its policy. " + e.getMessage()));
            return;
        }
        beat.after(Duration.ofMillis(beatMillis()));
        onStop.addAll(List.of(beat::close, comparer::close, () -> ballots.tab().settle(true)));
        handle(() -> {
            past.open.forEach(leases::resume);
            ballots.open(verification, outcomes::accept, allocation::voted);
            allocation.open(placement);
            onStop.add(host.book.watch(() -> handle(ballots::barsChanged)));
            onStop.add(host.roster.watch(roster -> handle(() -> docket.updateNodes(roster))));
        });
    }

    private void beat() {
        beats++;
        for (JobNode node : nodes.all()) {
            if (nodes.beat(node, takenOver && beats <= JobNodes.BEATS_TO_SUSPECT)) {
                docket.relieve(node);
            }
            // Attempts with large inputs may still be on their way.
            if (!node.leases.isEmpty() && !messenger.isBusyWith(node.peer())) {
                leases.age(node).stream().filter(Lease::isLive).forEach(outcomes::lost);
            }
        }
        docket.waitlist().tidy();
        allocation.beat();
        if (beats % BEATS_PER_SETTLEMENT == 0) {
            ballots.tab().settle(false);
        }
        unfedMillis = isDrained() ? unfedMillis + beatMillis() : 0;
        if (job.durable() && unfedMillis > ABANDONED.toMillis()) {
            end(JobState.FAILED, "its submitter went away before it had sent all the inputs");
        }
        beat.after(Duration.ofMillis(beatMillis()));
    }

    private void pass() {
        if (end == null) {
            guarded(this::allocate);
        }
        if (!closed) {
            journal.flush();
            journal.runCommitted();
        }
    }

    private void allocate() {
        // A new keeper first lets the nodes say what they have.
        if (!takenOver || beats >= JobNodes.BEATS_TO_SUSPECT) {
            allocation.allocate();
        }
        window.fill(pass::request, broken);
        nodes.sendMail(messenger, log.epoch());
        allocation.sendSteals();
        if (window.isComplete() && isDrained()) {
            end(JobState.FINISHED, "");
        }
    }

    private void committed() {
        if (!closed) {
            onCommit.run();
            pass();
        }
    }

    void end(JobState state, String cause) {
        JobStatus status = status(state, cause);
        end = status;
        long position = journal.append(new Entry.Ended(leases.now(), status));
        journal.whenSafe(() -> log.ended(position, status));
        nodes.all().forEach(node -> messenger.tell(node.peer(), new Close(job.id())));
        stop();
    }

    private void stop() {
        List<Runnable> actions = List.copyOf(onStop);
        onStop.clear();
        actions.forEach(Runnable::run);
    }

    /** Returns false if the job is over, and the event was not run. */
    boolean handle(Runnable event) {
        pass.request();
        return end == null && guarded(event);
    }

    /** Policies run in here, and one that throws fails its job, never the node. */
    private boolean guarded(Runnable event) {
        if (closed) {
            return false;
        }
        leases.setTime(messenger.loop().wallMicros());
        try {
            event.run();
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            LOG.error("Job {} has failed", job.id(), e);
            if (end == null) {
                end(JobState.FAILED, "its keeper could not go on: " + e);
            }
        }
        return true;
    }

    void confirm(Reply<Done> reply) {
        pass.request();
        journal.whenSafe(() -> reply.send(new Done()));
    }

    private boolean isDrained() {
        return outcomes.done() + outcomes.failed() == window.tasks();
    }

    int beatMillis() {
        return TaskMessages.QUICKEST_BEAT_MILLIS * (1 + nodes.all().size() / NODES_AT_QUICKEST_BEAT);
    }

    private JobStatus status(JobState state, String note) {
        return JobStatus.of(job, state, window.tasks(), window.isComplete(), outcomes.done(), outcomes.failed(), note);
    }
}
