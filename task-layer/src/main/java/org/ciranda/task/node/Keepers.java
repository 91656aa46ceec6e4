package org.ciranda.task.node;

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
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.JobStatus;
import org.ciranda.task.Piece;
import org.ciranda.task.TaskMessages.AskToStart;
import org.ciranda.task.TaskMessages.Attach;
import org.ciranda.task.TaskMessages.Complaint;
import org.ciranda.task.TaskMessages.Outlook;
import org.ciranda.task.TaskMessages.Receipt;
import org.ciranda.task.TaskMessages.Report;
import org.ciranda.task.TaskMessages.Save;
import org.ciranda.task.TaskMessages.Stolen;
import org.ciranda.task.TaskMessages.Vouch;
import org.ciranda.task.holder.Holders;
import org.ciranda.task.keeper.Keeper;
import org.ciranda.task.log.JobLog;
import org.ciranda.task.log.JobMessages.AskYields;
import org.ciranda.task.log.JobMessages.Cancel;
import org.ciranda.task.log.JobMessages.CancelTask;
import org.ciranda.task.log.JobMessages.Collect;
import org.ciranda.task.log.JobMessages.Collected;
import org.ciranda.task.log.JobMessages.Feed;
import org.ciranda.task.log.JobMessages.Find;
import org.ciranda.task.log.JobMessages.Found;
import org.ciranda.task.log.JobMessages.Holding;
import org.ciranda.task.log.JobMessages.News;
import org.ciranda.task.log.JobMessages.ReadPiece;
import org.ciranda.task.log.JobMessages.Role;
import org.ciranda.task.log.JobMessages.Yields;
import org.ciranda.task.log.LogReader;
import org.ciranda.task.log.MemoryLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that this node keeps. It passes each message to its job's keeper, and answers for jobs that have none here. */
final class Keepers implements Holders.Keepers {
    private static final Logger LOG = LoggerFactory.getLogger(Keepers.class);
    private static final int LISTED = 200;

    /** What ended transient jobs may take up, for monitors to read. */
    private static final long REMEMBERED_BYTES = 4 << 20;

    private record Remembered(JobStatus status, MemoryLog log) {}

    private final Keeper.Host host;
    private final Messenger messenger;
    private final Holders holders;
    private final Readers readers;
    private final Map<JobId, Keeper> keepers = new LinkedHashMap<>();
    private final Map<JobId, Remembered> remembered = new LinkedHashMap<>();

    Keepers(Keeper.Host host, Holders.Host holding) {
        this.host = host;
        this.messenger = host.messenger();
        this.holders = new Holders(holding, this);
        this.readers = new Readers(messenger.loop());

        messenger.serve(Vouch.class, this::vouch);
        messenger.serve(
                Report.class,
                (from, report, reply) ->
                        kept(report.job(), reply, keeper -> keeper.reception().report(from, report, reply)));
        messenger.serve(
                AskToStart.class,
                (from, ask, reply) ->
                        kept(ask.job(), reply, keeper -> keeper.reception().askToStart(from, ask, reply)));
        messenger.serve(
                Save.class,
                (from, save, reply) ->
                        kept(save.job(), reply, keeper -> keeper.reception().save(from, save, reply)));
        messenger.serve(
                Attach.class,
                (from, attach, reply) ->
                        kept(attach.job(), reply, keeper -> keeper.reception().attach(from, attach, reply)));
        messenger.on(
                Complaint.class,
                (from, complaint) -> keeper(complaint.job())
                        .ifPresent(keeper -> keeper.reception().complained(from, complaint)));
        messenger.on(
                Stolen.class,
                (from, stolen) -> keeper(stolen.job())
                        .ifPresent(keeper -> keeper.reception().stolen(from, stolen)));
        messenger.onLoss(
                peer -> keepers.values().forEach(keeper -> keeper.reception().linkLost(peer)));

        serveSite(Feed.class, (from, feed, reply) -> change(feed.job(), reply, keeper -> keeper.feed(feed, reply)));
        serveSite(
                Cancel.class,
                (from, cancel, reply) -> change(cancel.job(), reply, keeper -> keeper.cancel(cancel, reply)));
        serveSite(
                CancelTask.class,
                (from, cancel, reply) -> change(cancel.job(), reply, keeper -> keeper.cancel(cancel, reply)));
        serveSite(Collect.class, this::collect);
        serveSite(ReadPiece.class, (from, read, reply) -> readPiece(read, reply));
        serveSite(
                AskYields.class,
                (from, ask, reply) -> kept(ask.job(), reply, keeper -> reply.send(new Yields(keeper.yields()))));
        serveSite(Find.class, (from, find, reply) -> reply.send(find(find)));
        messenger.on(Collected.class, (from, collected) -> {
            if (holders.isReady() && messenger.isOfOwnSite(from)) {
                holders.collected(collected.job());
            }
        });
    }

    Holders holders() {
        return holders;
    }

    int count() {
        return keepers.size();
    }

    boolean isIdle() {
        return keepers.isEmpty() && holders.isIdle();
    }

    void openTransient(JobSpec job) {
        elected(job.id(), new MemoryLog(messenger.loop(), job), reason -> {});
    }

    /** The submitter has had the end of a transient job. */
    void closeTransient(JobId job) {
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

    void close() {
        holders.close();
        List.copyOf(keepers.keySet()).forEach(this::resigned);
    }

    @Override
    public void elected(JobId job, JobLog log, Consumer<String> broken) {
        Keeper.start(
                host,
                log,
                keeper -> {
                    LOG.debug("Keeping job {}", job);
                    keepers.put(job, keeper);
                    keeper.onCommit(() -> readers.wake(job));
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
        readers.wake(job);
    }

    @Override
    public Optional<JobStatus> status(JobId job) {
        return keeper(job).map(Keeper::status);
    }

    private void vouch(Peer from, Vouch vouch, Reply<Receipt> reply) {
        if (hasEnded(vouch.job())) {
            reply.send(new Receipt(true, false, 0, Outlook.UNKNOWN));
        } else {
            kept(vouch.job(), reply, keeper -> keeper.reception().vouch(from, vouch, reply));
        }
    }

    private void collect(Peer from, Collect collect, Reply<News> reply) {
        JobId job = collect.job();
        Keeper keeper = keepers.get(job);
        if (keeper != null && (keeper.job().durable() || !collect.results() || from.equals(messenger.self()))) {
            if (collect.results()) {
                keeper.log().delivered(collect.from());
            }
            readers.collect(collect, keeper.log(), () -> keeper.status().note(), reply);
            return;
        }
        holders.archived(job)
                .or(() -> Optional.ofNullable(remembered.get(job))
                        .filter(ended -> !collect.results())
                        .map(Remembered::log))
                .ifPresentOrElse(
                        log -> readers.collect(collect, log, () -> "", reply),
                        () -> reply.refuse("it cannot serve the job"));
    }

    private void readPiece(ReadPiece read, Reply<Piece> reply) {
        keeper(read.job())
                .filter(keeper -> keeper.job().durable())
                .<LogReader>map(Keeper::log)
                .or(() -> holders.archived(read.job()))
                .ifPresentOrElse(
                        log -> Readers.piece(log, read.position(), reply),
                        () -> reply.refuse("it cannot serve the job"));
    }

    private Found find(Find find) {
        Stream<JobId> jobs = find.job()
                .map(Stream::of)
                .orElseGet(() -> Stream.of(keepers.keySet().stream(), remembered.keySet().stream(), holders.jobs())
                        .flatMap(ids -> ids)
                        .distinct());
        return new Found(jobs.flatMap(job -> holding(job).stream())
                .sorted(Comparator.comparing((Holding each) -> each.status().state() != JobState.RUNNING)
                        .thenComparingLong(each -> -each.status().created()))
                .limit(LISTED)
                .toList());
    }

    Optional<Holding> holding(JobId job) {
        Optional<Holding> held = holders.holding(job);
        return status(job)
                .or(() -> Optional.ofNullable(remembered.get(job)).map(Remembered::status))
                .map(status -> new Holding(
                        messenger.self(),
                        Role.SERVER,
                        status,
                        held.map(Holding::holders).orElse(List.of()),
                        held.map(Holding::epoch).orElse(0L),
                        held.map(Holding::length).orElse(0L)))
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
        return remembered.containsKey(job) || (holders.isReady() && holders.hasEnded(job));
    }

    private Optional<Keeper> keeper(JobId job) {
        return Optional.ofNullable(keepers.get(job));
    }

    private <R extends Record, Q extends Request<R>> void serveSite(Class<Q> type, Messenger.Handler<Q, R> handler) {
        messenger.serveSite(type, (Peer from, Q request, Reply<R> reply) -> {
            if (!holders.isReady()) {
                reply.refuse("it is starting");
            } else {
                handler.handle(from, request, reply);
            }
        });
    }
}
