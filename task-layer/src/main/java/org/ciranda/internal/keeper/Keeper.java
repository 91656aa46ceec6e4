package org.ciranda.internal.keeper;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.CoalescedTask;
import org.ciranda.comm.Done;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Reply;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.event.JobState;
import org.ciranda.internal.events.EventSink;
import org.ciranda.internal.jobstore.JobLog;
import org.ciranda.internal.membership.Membership;
import org.ciranda.internal.protocol.ClientMessages.AddInputs;
import org.ciranda.internal.protocol.ClientMessages.CancelJob;
import org.ciranda.internal.protocol.ClientMessages.CancelTask;
import org.ciranda.internal.protocol.ExecutorMessages;
import org.ciranda.internal.protocol.ExecutorMessages.CloseJob;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.trust.SiteLedger;
import org.ciranda.internal.worker.TaskRunner;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.policy.VerificationPolicy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one job. Each message changes its state, and one later pass places tasks, logs and sends for them all. */
public final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);

    private static final int NODES_AT_QUICKEST_BEAT = 500;
    private static final int HEARTBEATS_PER_SETTLEMENT = 4;

    /** How long a job with nothing left to run waits for a submitter that has not sent all its inputs. */
    private static final Duration ABANDONED = Duration.ofMinutes(10);

    /** What a keeper needs of its node. */
    public record Services(
            Messenger messenger,
            RandomGenerator random,
            Membership membership,
            SiteLedger ledger,
            Policies policies,
            SharingPolicy sharing,
            TaskRunner runner,
            EventSink events) {}

    private final Messenger messenger;
    private final JobSpec job;
    private final JobLog log;
    private final Consumer<String> broken;
    private final Docket docket;
    private final LogWriter logWriter;
    private final JobNodes nodes;
    private final AdmissionWindow window;
    private final Leases leases;
    private final ResultComparer comparer;
    private final Ballots ballots;
    private final Outcomes outcomes;
    private final TaskPlacement placement;
    private final KeeperRpc rpc;
    private final CoalescedTask pass;
    private final ResettableTimer heartbeat;
    private final boolean takenOver;
    private final List<Runnable> onStop = new ArrayList<>();
    private Runnable onCommit = () -> {};
    private @Nullable JobStatus end;
    private boolean closed;
    private long heartbeats;
    private long unfedMillis;

    /**
     * Takes over a log, new or not.
     *
     * @param broken hears when the log cannot be read, after which this node cannot keep the job
     */
    public static void start(Services services, JobLog log, Consumer<Keeper> started, Consumer<String> broken) {
        Messenger messenger = services.messenger;
        Consumer<Replay> replayed = past -> {
            Keeper keeper = new Keeper(services, log, past, broken);
            started.accept(keeper);
            keeper.resume(services, past);
        };
        new Replay(log, services.events, replayed, broken)
                .start(new LogEntry.KeeperStarted(
                        messenger.loop().wallMicros(), messenger.self().id()));
    }

    private Keeper(Services services, JobLog log, Replay past, Consumer<String> broken) {
        this.messenger = services.messenger;
        this.job = past.job();
        this.log = log;
        this.broken = broken;
        takenOver = past.keepers > 1 && past.tasks > 0;
        docket = Docket.of(services, log, past);
        logWriter = docket.logWriter();
        nodes = docket.nodes();
        window = docket.window();
        leases = docket.leases();
        comparer = new ResultComparer(messenger.loop(), () -> services.runner.open(past.job()), this::handle);
        ballots = new Ballots(docket, services, comparer);
        outcomes = new Outcomes(past, docket, ballots);
        placement = new TaskPlacement(docket, services, ballots);
        rpc = new KeeperRpc(this, docket, outcomes);
        pass = new CoalescedTask(messenger.loop(), this::pass);
        heartbeat = new ResettableTimer(messenger.loop(), () -> handle(this::heartbeat));
    }

    public JobSpec job() {
        return job;
    }

    public JobLog log() {
        return log;
    }

    public KeeperRpc rpc() {
        return rpc;
    }

    public JobStatus status() {
        return end != null
                ? end
                : status(JobState.RUNNING, nodes.whyNoneIsEligible().orElseGet(placement::whyStuck));
    }

    /** The latest pauses and moves, oldest first. */
    public List<LogEntry.Yielded> yields() {
        return docket.yields().latest();
    }

    public void onCommit(Runnable listener) {
        onCommit = listener;
    }

    public void feed(AddInputs inputs, Reply<Done> reply) {
        unfedMillis = 0;
        if (!handle(() -> window.feed(inputs, leases.now(), reply))) {
            reply.send(new Done());
        }
    }

    public void cancel(CancelJob cancel, Reply<Done> reply) {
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

    private void resume(Services services, Replay past) {
        log.onCommit(this::committed);
        if (past.end != null) {
            end = past.end.status();
            log.ended(past.endPosition, end);
            return;
        }
        VerificationPolicy verification;
        AllocationPolicy allocation;
        try {
            verification = services.policies.named(
                    VerificationPolicy.class, job.settings().verification());
            allocation = services.policies.named(
                    AllocationPolicy.class, job.settings().allocation());
        } catch (RuntimeException e) {
            handle(() -> end(
                    JobState.FAILED, "its keeper, node " + messenger.self() + ", lacks its policy. " + e.getMessage()));
            return;
        }
        heartbeat.after(Duration.ofMillis(heartbeatMillis()));
        onStop.addAll(
                List.of(heartbeat::close, comparer::close, () -> ballots.tab().settle(true)));
        handle(() -> {
            past.open.forEach(leases::resume);
            ballots.open(verification, outcomes::accept, placement::voted);
            placement.open(allocation);
            onStop.add(services.ledger.watch(() -> handle(ballots::barsChanged)));
            onStop.add(services.membership.watch(roster -> handle(() -> docket.updateNodes(roster))));
        });
    }

    private void heartbeat() {
        heartbeats++;
        for (JobNode node : nodes.all()) {
            if (nodes.heartbeat(node, takenOver && heartbeats <= JobNodes.HEARTBEATS_TO_SUSPECT)) {
                docket.relieve(node);
            }
            // Attempts with large inputs may still be on their way.
            if (!node.leases.isEmpty() && !messenger.isBusyWith(node.peer())) {
                leases.age(node).stream().filter(Lease::isLive).forEach(outcomes::lost);
            }
        }
        docket.pending().tidy();
        placement.heartbeat();
        if (heartbeats % HEARTBEATS_PER_SETTLEMENT == 0) {
            ballots.tab().settle(false);
        }
        unfedMillis = isDrained() ? unfedMillis + heartbeatMillis() : 0;
        if (job.durable() && unfedMillis > ABANDONED.toMillis()) {
            end(JobState.FAILED, "its submitter went away before it had sent all the inputs");
        }
        heartbeat.after(Duration.ofMillis(heartbeatMillis()));
    }

    private void pass() {
        if (end == null) {
            guarded(this::allocate);
        }
        if (!closed) {
            logWriter.flush();
            logWriter.runCommitted();
        }
    }

    private void allocate() {
        // A new keeper first lets the nodes say what they have.
        if (!takenOver || heartbeats >= JobNodes.HEARTBEATS_TO_SUSPECT) {
            placement.allocate();
        }
        window.fill(pass::request, broken);
        nodes.sendMail(messenger, log.term());
        placement.sendSteals();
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
        long position = logWriter.append(new LogEntry.JobEnded(leases.now(), status));
        logWriter.whenSafe(() -> log.ended(position, status));
        nodes.all().forEach(node -> messenger.tell(node.peer(), new CloseJob(job.id())));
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
        logWriter.whenSafe(() -> reply.send(new Done()));
    }

    private boolean isDrained() {
        return outcomes.done() + outcomes.failed() == window.tasks();
    }

    int heartbeatMillis() {
        return ExecutorMessages.MIN_HEARTBEAT_MILLIS * (1 + nodes.all().size() / NODES_AT_QUICKEST_BEAT);
    }

    private JobStatus status(JobState state, String note) {
        return JobStatus.of(job, state, window.tasks(), window.isComplete(), outcomes.done(), outcomes.failed(), note);
    }
}
