package org.ciranda.internal.keeper;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Done;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.comm.Request;
import org.ciranda.event.JobState;
import org.ciranda.internal.jobstore.JobLog;
import org.ciranda.internal.jobstore.JobStore;
import org.ciranda.internal.jobstore.LogReader;
import org.ciranda.internal.jobstore.LogSubscriptions;
import org.ciranda.internal.jobstore.MemoryLog;
import org.ciranda.internal.protocol.AttachmentChunk;
import org.ciranda.internal.protocol.ClientMessages.AddInputs;
import org.ciranda.internal.protocol.ClientMessages.CancelJob;
import org.ciranda.internal.protocol.ClientMessages.CancelTask;
import org.ciranda.internal.protocol.ClientMessages.FindJobs;
import org.ciranda.internal.protocol.ClientMessages.FoundJobs;
import org.ciranda.internal.protocol.ClientMessages.HolderStatus;
import org.ciranda.internal.protocol.ClientMessages.ListYields;
import org.ciranda.internal.protocol.ClientMessages.LogUpdate;
import org.ciranda.internal.protocol.ClientMessages.ReadAttachment;
import org.ciranda.internal.protocol.ClientMessages.ReadLog;
import org.ciranda.internal.protocol.ClientMessages.ResultsCollected;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.ClientMessages.Yields;
import org.ciranda.internal.protocol.ExecutorMessages.LeaseAck;
import org.ciranda.internal.protocol.ExecutorMessages.LeaseRenewal;
import org.ciranda.internal.protocol.ExecutorMessages.PolicyError;
import org.ciranda.internal.protocol.ExecutorMessages.ResultReport;
import org.ciranda.internal.protocol.ExecutorMessages.SaveCheckpoint;
import org.ciranda.internal.protocol.ExecutorMessages.SpareCapacity;
import org.ciranda.internal.protocol.ExecutorMessages.StartRequest;
import org.ciranda.internal.protocol.ExecutorMessages.StealReport;
import org.ciranda.internal.protocol.ExecutorMessages.StoreAttachment;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.JobStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that this node keeps. It passes each message to its job's keeper, and answers for jobs that have none here. */
public final class KeeperService implements JobStore.Keepers {
    private static final Logger LOG = LoggerFactory.getLogger(KeeperService.class);
    private static final int LISTED = 200;

    /** What ended transient jobs may take up, for monitors to read. */
    private static final long REMEMBERED_BYTES = 4 << 20;

    private record Remembered(JobStatus status, MemoryLog log) {}

    private final Keeper.Services services;
    private final Messenger messenger;
    private final JobStore store;
    private final LogSubscriptions subscriptions;
    private final Map<JobId, Keeper> keepers = new LinkedHashMap<>();
    private final Map<JobId, Remembered> remembered = new LinkedHashMap<>();

    public KeeperService(Keeper.Services services, JobStore.Services holding) {
        this.services = services;
        this.messenger = services.messenger();
        this.store = new JobStore(holding, this);
        this.subscriptions = new LogSubscriptions(messenger.loop());

        messenger.serve(LeaseRenewal.class, this::vouch);
        messenger.serve(
                ResultReport.class,
                (from, report, reply) ->
                        kept(report.job(), reply, keeper -> keeper.rpc().report(from, report, reply)));
        messenger.serve(
                StartRequest.class,
                (from, ask, reply) ->
                        kept(ask.job(), reply, keeper -> keeper.rpc().askToStart(from, ask, reply)));
        messenger.serve(
                SaveCheckpoint.class,
                (from, save, reply) ->
                        kept(save.job(), reply, keeper -> keeper.rpc().save(from, save, reply)));
        messenger.serve(
                StoreAttachment.class,
                (from, attach, reply) ->
                        kept(attach.job(), reply, keeper -> keeper.rpc().attach(from, attach, reply)));
        messenger.on(
                PolicyError.class,
                (from, error) ->
                        keeper(error.job()).ifPresent(keeper -> keeper.rpc().complained(from, error)));
        messenger.on(
                StealReport.class,
                (from, report) ->
                        keeper(report.job()).ifPresent(keeper -> keeper.rpc().stolen(from, report)));
        messenger.onLoss(peer -> keepers.values().forEach(keeper -> keeper.rpc().linkLost(peer)));

        serveSite(
                AddInputs.class,
                (from, inputs, reply) -> change(inputs.job(), reply, keeper -> keeper.feed(inputs, reply)));
        serveSite(
                CancelJob.class,
                (from, cancel, reply) -> change(cancel.job(), reply, keeper -> keeper.cancel(cancel, reply)));
        serveSite(
                CancelTask.class,
                (from, cancel, reply) -> change(cancel.job(), reply, keeper -> keeper.cancel(cancel, reply)));
        serveSite(ReadLog.class, this::collect);
        serveSite(ReadAttachment.class, (from, read, reply) -> readPiece(read, reply));
        serveSite(
                ListYields.class,
                (from, ask, reply) -> kept(ask.job(), reply, keeper -> reply.send(new Yields(keeper.yields()))));
        serveSite(FindJobs.class, (from, find, reply) -> reply.send(find(find)));
        messenger.on(ResultsCollected.class, (from, collected) -> {
            if (store.isReady() && messenger.isOfOwnSite(from)) {
                store.collected(collected.job());
            }
        });
    }

    public JobStore store() {
        return store;
    }

    public int count() {
        return keepers.size();
    }

    public boolean isIdle() {
        return keepers.isEmpty() && store.isIdle();
    }

    public void openTransient(JobSpec job) {
        elected(job.id(), new MemoryLog(messenger.loop(), job), reason -> {});
    }

    /** The submitter has had the end of a transient job. */
    public void closeTransient(JobId job) {
        Keeper keeper = keepers.get(job);
        if (keeper != null && keeper.log() instanceof MemoryLog log) {
            log.delivered(Long.MAX_VALUE);
            // Or the log would keep its keeper alive, with every input of a cancelled job.
            log.onCommit(() -> {});
            remembered.put(job, new Remembered(keeper.status(), log));
            resigned(job);
        }
        while (remembered.size() > LISTED
                || remembered.values().stream()
                                .mapToLong(each -> each.log.weight())
                                .sum()
                        > REMEMBERED_BYTES) {
            remembered.remove(remembered.keySet().iterator().next());
        }
    }

    public void close() {
        store.close();
        List.copyOf(keepers.keySet()).forEach(this::resigned);
    }

    @Override
    public void elected(JobId job, JobLog log, Consumer<String> broken) {
        Keeper.start(
                services,
                log,
                keeper -> {
                    LOG.debug("Keeping job {}", job);
                    keepers.put(job, keeper);
                    keeper.onCommit(() -> subscriptions.wake(job));
                },
                broken);
    }

    @Override
    public void resigned(JobId job) {
        Keeper keeper = keepers.remove(job);
        if (keeper != null) {
            LOG.debug("No longer keeping job {}", job);
            keeper.close();
        }
        subscriptions.wake(job);
    }

    @Override
    public Optional<JobStatus> status(JobId job) {
        return keeper(job).map(Keeper::status);
    }

    private void vouch(Peer from, LeaseRenewal renewal, Reply<LeaseAck> reply) {
        if (hasEnded(renewal.job())) {
            reply.send(new LeaseAck(true, false, 0, SpareCapacity.UNKNOWN));
        } else {
            kept(renewal.job(), reply, keeper -> keeper.rpc().vouch(from, renewal, reply));
        }
    }

    private void collect(Peer from, ReadLog request, Reply<LogUpdate> reply) {
        JobId job = request.job();
        Keeper keeper = keepers.get(job);
        if (keeper != null && (keeper.job().durable() || !request.results() || from.equals(messenger.self()))) {
            if (request.results()) {
                keeper.log().delivered(request.from());
            }
            subscriptions.collect(request, keeper.log(), () -> keeper.status().note(), reply);
            return;
        }
        store.archived(job)
                .or(() -> Optional.ofNullable(remembered.get(job))
                        .filter(ended -> !request.results())
                        .map(Remembered::log))
                .ifPresentOrElse(
                        log -> subscriptions.collect(request, log, () -> "", reply),
                        () -> reply.refuse("it cannot serve the job"));
    }

    private void readPiece(ReadAttachment read, Reply<AttachmentChunk> reply) {
        keeper(read.job())
                .filter(keeper -> keeper.job().durable())
                .<LogReader>map(Keeper::log)
                .or(() -> store.archived(read.job()))
                .ifPresentOrElse(
                        log -> LogSubscriptions.piece(log, read.position(), reply),
                        () -> reply.refuse("it cannot serve the job"));
    }

    private FoundJobs find(FindJobs find) {
        Stream<JobId> jobs = find.job()
                .map(Stream::of)
                .orElseGet(() -> Stream.of(keepers.keySet().stream(), remembered.keySet().stream(), store.jobs())
                        .flatMap(ids -> ids)
                        .distinct());
        return new FoundJobs(jobs.flatMap(job -> holding(job).stream())
                .sorted(Comparator.comparing(
                                (HolderStatus each) -> each.status().state() != JobState.RUNNING)
                        .thenComparingLong(each -> -each.status().created()))
                .limit(LISTED)
                .toList());
    }

    public Optional<HolderStatus> holding(JobId job) {
        Optional<HolderStatus> held = store.holding(job);
        return status(job)
                .or(() -> Optional.ofNullable(remembered.get(job)).map(Remembered::status))
                .map(status -> new HolderStatus(
                        messenger.self(),
                        Role.SERVER,
                        status,
                        held.map(HolderStatus::holders).orElse(List.of()),
                        held.map(HolderStatus::term).orElse(0L),
                        held.map(HolderStatus::length).orElse(0L)))
                .or(() -> held);
    }

    /** There is nothing left to change in a job that has ended. */
    private void change(JobId job, Reply<Done> reply, Consumer<Keeper> handler) {
        if (hasEnded(job)) {
            reply.send(new Done());
        } else {
            kept(job, reply, handler);
        }
    }

    private void kept(JobId job, Reply<?> reply, Consumer<Keeper> handler) {
        keeper(job).ifPresentOrElse(handler, () -> reply.refuse("it does not keep the job"));
    }

    private boolean hasEnded(JobId job) {
        return remembered.containsKey(job) || (store.isReady() && store.hasEnded(job));
    }

    private Optional<Keeper> keeper(JobId job) {
        return Optional.ofNullable(keepers.get(job));
    }

    private <R extends Record, Q extends Request<R>> void serveSite(Class<Q> type, Messenger.Handler<Q, R> handler) {
        messenger.serveSite(type, (Peer from, Q request, Reply<R> reply) -> {
            if (!store.isReady()) {
                reply.refuse("it is starting");
            } else {
                handler.handle(from, request, reply);
            }
        });
    }
}
