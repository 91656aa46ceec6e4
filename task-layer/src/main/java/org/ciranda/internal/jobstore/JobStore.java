package org.ciranda.internal.jobstore;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ciranda.comm.Done;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.comm.Request;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.blob.ChunkFetcher;
import org.ciranda.internal.jobstore.HolderMessages.Append;
import org.ciranda.internal.jobstore.HolderMessages.AskVote;
import org.ciranda.internal.jobstore.HolderMessages.Pulse;
import org.ciranda.internal.jobstore.HolderMessages.Sealed;
import org.ciranda.internal.membership.Membership;
import org.ciranda.internal.protocol.ClientMessages.ForceKeeper;
import org.ciranda.internal.protocol.ClientMessages.HolderStatus;
import org.ciranda.internal.protocol.ClientMessages.OpenJob;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobStatus;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.Storage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the durable jobs that this node holds, running or ended. It takes messages only from its own site. */
public final class JobStore {
    private static final Logger LOG = LoggerFactory.getLogger(JobStore.class);
    private static final Duration AFTER_DISK_FAILURE = Duration.ofSeconds(5);
    private static final Duration SWEEP = Duration.ofHours(1);

    /** What holders need of their node. */
    public record Services(
            Messenger messenger,
            RandomGenerator random,
            Membership membership,
            ChunkFetcher fetcher,
            Storage storage,
            BlockingIo io) {
        Loop loop() {
            return messenger.loop();
        }

        Peer self() {
            return messenger.self();
        }

        HolderLog newLog(JobId job) {
            return new HolderLog(new LogFile(storage, job), loop(), io);
        }
    }

    /** The node's keepers. */
    public interface Keepers {
        /** This node is to keep a job. It calls {@code broken} if it cannot. */
        void elected(JobId job, JobLog log, Consumer<String> broken);

        void resigned(JobId job);

        Optional<JobStatus> status(JobId job);
    }

    private final Services services;
    private final Keepers keepers;
    private final JobArchive archive;
    private final Map<JobId, Replica> replicas = new LinkedHashMap<>();

    /** Jobs whose logs cannot be used just now, and what there is to say of each. */
    private final Map<JobId, Trouble> troubled = new LinkedHashMap<>();

    private final Set<JobId> collected = new HashSet<>();
    private final ResettableTimer sweeper;
    private final ResettableTimer reloader;

    private boolean ready;
    private boolean closed;

    private record Trouble(String reason, Optional<HolderStatus> holding) {}

    public JobStore(Services services, Keepers keepers) {
        this.services = services;
        this.keepers = keepers;
        this.archive = new JobArchive(services);
        Messenger messenger = services.messenger;
        this.sweeper = new ResettableTimer(messenger.loop(), this::sweep);
        this.reloader = new ResettableTimer(
                messenger.loop(), () -> List.copyOf(troubled.keySet()).forEach(this::reload));
        serve(OpenJob.class, open -> open.job().id(), replica -> replica::open);
        serve(AskVote.class, AskVote::job, replica -> replica::askVote);
        serve(Pulse.class, Pulse::job, replica -> replica::pulse);
        serve(Append.class, Append::job, replica -> replica::append);
        serve(ForceKeeper.class, ForceKeeper::job, replica -> (from, force, reply) -> {
            replica.force();
            reply.send(new Done());
        });
        messenger.on(Sealed.class, (from, news) -> {
            if (ready && messenger.isOfOwnSite(from) && !troubled.containsKey(news.job())) {
                seal(news.job(), news.seal(), false);
            }
        });
        messenger.onLoss(peer -> replicas.values().forEach(replica -> replica.linkLost(peer)));
    }

    /** Reads what the node held when it last ran. Until that is done it answers for nothing. */
    public void load(Runnable loaded, Consumer<IOException> failed) {
        services.io.call(
                this::readAll,
                logs -> {
                    logs.forEach(this::adopt);
                    ready = true;
                    sweep();
                    loaded.run();
                },
                failed);
    }

    public boolean isReady() {
        return ready;
    }

    public boolean isIdle() {
        return troubled.isEmpty() && replicas.values().stream().allMatch(replica -> replica.log.length() == 0);
    }

    public Stream<JobId> jobs() {
        return Stream.of(replicas.keySet(), troubled.keySet(), archive.jobs()).flatMap(Set::stream);
    }

    public Optional<HolderStatus> holding(JobId job) {
        return archive.holding(job)
                .or(() -> Optional.ofNullable(replicas.get(job)).flatMap(Replica::holding))
                .or(() -> Optional.ofNullable(troubled.get(job)).flatMap(Trouble::holding));
    }

    public boolean hasEnded(JobId job) {
        return archive.seal(job).isPresent();
    }

    /** The log of a job that has ended, if it is all here. */
    public Optional<LogReader> archived(JobId job) {
        return archive.reader(job);
    }

    public void collected(JobId job) {
        archive.seal(job).ifPresentOrElse(seal -> seal(job, seal.asCollected(), true), () -> {
            if (replicas.containsKey(job)) {
                collected.add(job);
            }
        });
    }

    public void close() {
        closed = true;
        sweeper.close();
        reloader.close();
        replicas.values().forEach(Replica::close);
        replicas.clear();
    }

    void elected(JobId job, Leadership leadership) {
        keepers.elected(job, leadership, reason -> fail(job, reason));
    }

    void resigned(JobId job) {
        keepers.resigned(job);
    }

    Optional<JobStatus> keptStatus(JobId job) {
        return keepers.status(job);
    }

    void seal(JobId job, Seal given, boolean spread) {
        Seal seal = collected.remove(job) ? given.asCollected() : given;
        if (!hasEnded(job)) {
            Replica replica = replicas.remove(job);
            archive.add(job, seal, replica == null ? null : replica.log);
            if (replica != null) {
                replica.close();
            }
        } else if (seal.collected()) {
            archive.collected(job);
        }
        if (spread) {
            seal.holders()
                    .forEach(holder ->
                            services.messenger.tell(services.membership.locate(holder), new Sealed(job, seal)));
        }
    }

    /** Blocks. */
    private Map<JobId, HolderLog> readAll() throws IOException {
        Map<JobId, HolderLog> logs = new LinkedHashMap<>();
        // Sorted, so a job's .end comes before its .log.
        for (String name : services.storage.list(LogFile.FOLDER)) {
            if (name.matches("\\p{XDigit}{16}\\.(end|log)")) {
                JobId job = JobId.parse(name.substring(0, name.indexOf('.')));
                if (name.endsWith(JobArchive.SUFFIX)) {
                    archive.load(job);
                } else if (!hasEnded(job)) {
                    logs.put(job, services.newLog(job).load());
                }
            }
        }
        return logs;
    }

    /** Hands each request of a type to the replica of its job. */
    private <R extends Record, Q extends Request<R>> void serve(
            Class<Q> type, Function<Q, JobId> job, Function<Replica, Messenger.Handler<Q, R>> handler) {
        services.messenger.serveSite(
                type,
                (Peer from, Q request, Reply<R> reply) -> route(
                        from,
                        job.apply(request),
                        reply,
                        replica -> handler.apply(replica).handle(from, request, reply)));
    }

    private void route(Peer from, JobId job, Reply<?> reply, Consumer<Replica> handler) {
        if (!ready || closed) {
            reply.refuse("it is starting or stopping");
        } else if (troubled.containsKey(job)) {
            reply.refuse(troubled.get(job).reason);
        } else if (hasEnded(job)) {
            services.messenger.tell(from, new Sealed(job, archive.seal(job).orElseThrow()));
            reply.refuse("the job has ended");
        } else {
            Replica replica = replicas.get(job);
            handler.accept(replica != null ? replica : adopt(job, services.newLog(job)));
        }
    }

    private Replica adopt(JobId job, HolderLog log) {
        Replica replica = new Replica(this, services, job, log);
        log.onFailure(e -> fail(job, String.valueOf(e.getMessage())));
        if (!closed) {
            replicas.put(job, replica);
        } else {
            replica.close();
        }
        return replica;
    }

    /** As after a crash: forget what is in memory, and go on later from what reached the disk. */
    private void fail(JobId job, String cause) {
        Replica replica = replicas.remove(job);
        if (replica != null) {
            String reason = "node " + services.self().id().brief() + " cannot use its disk: " + cause;
            LOG.warn("Job {}: {}", job, reason);
            // The code must stay in the cache meanwhile.
            replica.log.job().ifPresent(spec -> services.fetcher.pin(spec.code()));
            troubled.put(
                    job,
                    new Trouble(
                            reason,
                            replica.holding()
                                    .map(had -> new HolderStatus(
                                            had.node(),
                                            Role.STRANDED,
                                            had.status().noting(reason),
                                            had.holders(),
                                            0,
                                            0))));
            replica.fail(reason);
            reloader.within(AFTER_DISK_FAILURE);
        }
    }

    private void reload(JobId job) {
        services.io.call(
                services.newLog(job)::load,
                log -> {
                    if (troubled.remove(job) != null) {
                        adopt(job, log);
                        log.job().ifPresent(spec -> services.fetcher.unpin(spec.code()));
                    }
                },
                e -> reloader.within(AFTER_DISK_FAILURE));
    }

    private void sweep() {
        archive.sweep();
        sweeper.after(SWEEP);
    }
}
