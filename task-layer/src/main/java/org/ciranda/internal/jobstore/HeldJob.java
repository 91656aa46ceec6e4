package org.ciranda.internal.jobstore;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.event.JobState;
import org.ciranda.internal.protocol.ClientMessages.HolderStatus;
import org.ciranda.internal.protocol.ClientMessages.OpenJob;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.JobCode;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.raft.RaftApplication;
import org.ciranda.internal.raft.RaftGroup;
import org.ciranda.internal.raft.RaftLeader;
import org.ciranda.internal.raft.RaftLog;
import org.ciranda.internal.raft.RaftNode;
import org.ciranda.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** A running durable job on one of its holders. It joins the job's Raft group to the node's keepers and code cache. */
final class HeldJob implements RaftApplication {
    private static final Duration CODE_RETRY_DELAY = Duration.ofSeconds(2);

    /** How many of the nodes that are likely to be holders are asked whether the job has ended. */
    private static final int MAX_ASKED = 16;

    private final JobStore.Services services;
    private final JobStore.Keepers keepers;
    private final JobId id;
    private final RaftLog log;
    private final Consumer<JobEnd> ended;
    private final Consumer<String> failed;
    private final RaftNode raft;
    private final ResettableTimer codeCheck;
    private final List<Reply<Done>> openers = new ArrayList<>();
    private @Nullable ReplicatedLog keepersLog;
    private @Nullable JobStatus lastStatus;
    private @Nullable JobCode pinned;
    private Runnable unwatchMembership = () -> {};
    private boolean counting;
    private boolean closed;

    /** @param failed is told if this node's keeper cannot read the log */
    HeldJob(
            JobStore.Services services,
            JobStore.Keepers keepers,
            JobId id,
            RaftLog log,
            Consumer<JobEnd> ended,
            Consumer<String> failed) {
        this.services = services;
        this.keepers = keepers;
        this.id = id;
        this.log = log;
        this.ended = ended;
        this.failed = failed;
        spec().ifPresent(job -> pin(job.code()));
        this.raft = new RaftNode(new RaftGroup(id.value(), log, services.messenger(), this), services.random());
        this.codeCheck = new ResettableTimer(services.messenger().loop(), this::fetchLostCode);
        if (pinned != null) {
            fetchLostCode();
        }
    }

    RaftNode raft() {
        return raft;
    }

    RaftLog log() {
        return log;
    }

    /** Empty until the log's first entry has come. */
    Optional<JobSpec> spec() {
        return log.firstEntry().map(JobLogFiles::spec);
    }

    /** Whether this node has nothing of the job, and has lost nothing either. */
    boolean isEmpty() {
        return log.lastIndex() == 0 && raft.mayVote();
    }

    Optional<HolderStatus> holderStatus() {
        Peer self = services.messenger().self();
        return isEmpty()
                ? Optional.empty()
                : Optional.of(new HolderStatus(
                        self,
                        raft.hasLeader() ? Role.FOLLOWER : Role.LEADERLESS,
                        status(),
                        log.members(),
                        log.lastTerm(),
                        log.lastIndex(),
                        raft.mayVote() ? "" : JobLogFiles.damagedOn(self)));
    }

    /** Starts the log as every holder would from this request, and replies once that is on the disk. */
    void open(Peer submitter, OpenJob request, Reply<Done> reply) {
        if (!raft.mayVote()) {
            reply.refuse(JobLogFiles.damagedOn(services.messenger().self()));
            return;
        }
        Bytes firstEntry = JobLogFiles.encode(new LogEntry.JobOpened(request.job()));
        prepare(
                firstEntry,
                submitter,
                () -> {
                    raft.bootstrap(request.holders(), firstEntry);
                    openers.add(reply);
                    log.whenSynced(() -> {
                        openers.remove(reply);
                        reply.send(new Done());
                    });
                },
                reply::refuse);
    }

    /** Goes on as the only holder. */
    void force(Reply<Done> reply) {
        if (log.lastIndex() == 0) {
            reply.refuse("nothing of its log is left");
            return;
        }
        reply.send(new Done());
        raft.forceLeadership(JobLogFiles.encode(
                new LogEntry.KeeperStarted(now(), services.messenger().self().id())));
    }

    /** The disk has failed, and a submitter should be told why rather than wait. */
    void fail(String reason) {
        openers.forEach(reply -> reply.refuse(reason));
        close();
    }

    void close() {
        closed = true;
        raft.close();
        codeCheck.close();
        if (pinned != null) {
            services.fetcher().unpin(pinned);
        }
    }

    @Override
    public Peer locate(Peer member) {
        return services.membership().locate(member);
    }

    @Override
    public void leaderMissing() {
        // This finds the holders that have come back at other addresses.
        services.membership().nodesFrom(id.key(), nodes -> {}, reason -> {});
        if (!raft.mayVote()) {
            askWhetherEnded();
        }
        if (lastStatus == null && !counting) {
            counting = true;
            count(new RecoveredJob(), 1);
        }
    }

    /** A holder has the job's code before its first entry, so that it can keep the job when all others are gone. */
    @Override
    public void prepare(Bytes firstEntry, Peer source, Runnable ready, Consumer<String> refused) {
        JobCode code = JobLogFiles.spec(firstEntry).code();
        pin(code);
        services.fetcher()
                .obtain(
                        code,
                        List.of(source),
                        () -> {
                            if (!closed) {
                                ready.run();
                            }
                        },
                        problem -> refused.accept(problem.reason()));
    }

    @Override
    public Bytes emptyEntry() {
        return JobLogFiles.encode(new LogEntry.TaskUpdates(now(), List.of(), List.of(), List.of()));
    }

    /** The job's status, so that any holder can say how far it has come. */
    @Override
    public Bytes heartbeatPayload() {
        noteKeepersStatus();
        return Bytes.wrap(Wire.encode(status()));
    }

    @Override
    public void heartbeatReceived(Bytes payload) {
        lastStatus = Wire.decode(payload.array(), JobStatus.class);
    }

    @Override
    public void elected(RaftLeader leader) {
        Id site = services.messenger().self().site();
        unwatchMembership = services.membership()
                .watchNodesFrom(id.key(), nodes -> leader.setCandidates(HolderSelection.candidates(id, site, nodes)));
        keepersLog = new ReplicatedLog(leader, log);
        keepers.elected(id, keepersLog, failed);
    }

    @Override
    public void steppedDown() {
        noteKeepersStatus();
        unwatchMembership.run();
        keepersLog = null;
        keepers.resigned(id);
    }

    @Override
    public void committed() {
        keepers.committed(id);
    }

    @Override
    public void finished() {
        ended.accept(requireNonNull(keepersLog).end());
    }

    private JobStatus status() {
        return lastStatus != null
                ? lastStatus
                : spec().map(job -> JobStatus.of(job, JobState.RUNNING, 0, false, 0, 0, ""))
                        .orElseGet(() -> JobStatus.unknown(id));
    }

    /** With no keeper to say how far the job has come, this holder counts what its own log has. */
    private void count(RecoveredJob replay, long position) {
        if (closed || lastStatus != null || log.lastIndex() == 0) {
            return;
        } else if (position > log.lastIndex()) {
            lastStatus = JobStatus.of(
                    replay.job(),
                    JobState.RUNNING,
                    replay.tasks(),
                    replay.isComplete(),
                    replay.done(),
                    replay.failed(),
                    "");
            return;
        }
        JobLogFiles.readPage(
                log,
                position,
                log.lastIndex(),
                page -> {
                    replay.apply(page);
                    count(replay, page.next());
                },
                unread -> {});
    }

    /** Other holders learn of the end when they stand for election. One that may not do that has to ask. */
    private void askWhetherEnded() {
        Id site = services.messenger().self().site();
        services.membership()
                .siteNodesFrom(
                        site,
                        id.key(),
                        found -> Stream.concat(
                                        log.members().stream().map(this::locate),
                                        HolderSelection.candidates(id, site, found.nodes()).stream()
                                                .limit(MAX_ASKED))
                                .distinct()
                                .forEach(node -> services.messenger().tell(node, new JobEnd.Query(id))));
    }

    /** Chunks may have been damaged while the node was down, and the other holders have them. */
    private void fetchLostCode() {
        Id self = services.messenger().self().id();
        List<Peer> others = log.members().stream()
                .filter(member -> !member.id().equals(self))
                .map(this::locate)
                .toList();
        if (!others.isEmpty()) {
            services.fetcher()
                    .obtain(requireNonNull(pinned), others, () -> {}, failure -> codeCheck.after(CODE_RETRY_DELAY));
        }
    }

    private void noteKeepersStatus() {
        keepers.status(id).ifPresent(status -> lastStatus = status);
    }

    private void pin(JobCode code) {
        if (pinned == null) {
            pinned = code;
            services.fetcher().pin(code);
        }
    }

    private long now() {
        return services.messenger().loop().wallMicros();
    }
}
