package org.ciranda.internal.jobstore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.ciranda.internal.protocol.ClientMessages.HolderStatus;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.LogPage;
import org.ciranda.internal.storage.FileFormat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The jobs that have ended. Results are kept until a user has collected them, and for a week after; the fact that the
 * job ended is kept for ever, so that no holder that missed it can start the job again.
 */
final class JobArchive {
    static final String SUFFIX = ".end";

    private static final Logger LOG = LoggerFactory.getLogger(JobArchive.class);
    private static final FileFormat FORMAT = new FileFormat("CEND", 1);
    private static final Duration KEPT = Duration.ofDays(7);
    private static final int OPEN_LOGS = 2;

    /**
     * A {@code .end} file.
     *
     * @param whole whether this node has the whole log
     * @param changed when it was sealed or collected, by this node's clock
     */
    record Closed(Seal seal, boolean whole, long changed) {}

    private final JobStore.Services services;
    private final Map<JobId, Closed> jobs = new LinkedHashMap<>();
    private final Map<JobId, HolderLog> opened = new LinkedHashMap<>();

    JobArchive(JobStore.Services services) {
        this.services = services;
    }

    /** Blocks, and comes before all else. */
    void load(JobId job) throws IOException {
        jobs.put(job, FORMAT.decode(services.storage().read(name(job)), name(job), Closed.class));
    }

    Optional<Seal> seal(JobId job) {
        return Optional.ofNullable(jobs.get(job)).map(Closed::seal);
    }

    Set<JobId> jobs() {
        return jobs.keySet();
    }

    Optional<HolderStatus> holding(JobId job) {
        return Optional.ofNullable(jobs.get(job)).map(closed -> {
            Seal seal = closed.seal;
            return new HolderStatus(
                    services.self(),
                    closed.whole ? Role.SERVER : Role.WITNESS,
                    seal.status(),
                    seal.holders(),
                    seal.term(),
                    seal.position());
        });
    }

    /** @param log this node's copy, if it has one */
    void add(JobId job, Seal seal, @Nullable HolderLog log) {
        boolean whole = log != null && log.has(seal.position(), seal.term());
        jobs.put(job, new Closed(seal, whole, services.loop().wallMicros()));
        if (log == null) {
            save(job);
        } else {
            keepOpen(job, log);
            log.whenSynced(() -> save(job));
        }
    }

    void collected(JobId job) {
        Closed closed = jobs.get(job);
        if (closed != null && !closed.seal.collected()) {
            jobs.put(
                    job,
                    new Closed(
                            closed.seal.asCollected(),
                            closed.whole,
                            services.loop().wallMicros()));
            Optional.ofNullable(opened.get(job))
                    .ifPresentOrElse(log -> log.whenSynced(() -> save(job)), () -> save(job));
        }
    }

    void sweep() {
        long now = services.loop().wallMicros();
        for (Map.Entry<JobId, Closed> job : jobs.entrySet()) {
            Closed closed = job.getValue();
            if (closed.whole && closed.seal.collected() && now - closed.changed > KEPT.toNanos() / 1_000) {
                job.setValue(new Closed(closed.seal, false, now));
                opened.remove(job.getKey());
                save(job.getKey());
            }
        }
    }

    Optional<LogReader> reader(JobId job) {
        return Optional.ofNullable(jobs.get(job)).filter(Closed::whole).map(closed -> new LogReader() {
            @Override
            public long committed() {
                return closed.seal.position();
            }

            @Override
            public void read(long from, Consumer<LogPage> read, Consumer<String> failed) {
                open(job, closed.seal, log -> log.readPage(from, committed(), read, failed), failed);
            }
        });
    }

    private void open(JobId job, Seal seal, Consumer<HolderLog> then, Consumer<String> failed) {
        HolderLog ready = opened.get(job);
        if (ready != null) {
            then.accept(ready);
            return;
        }
        services.io()
                .call(
                        services.newLog(job)::load,
                        log -> {
                            if (log.has(seal.position(), seal.term())) {
                                keepOpen(job, log);
                                then.accept(log);
                            } else {
                                // Another holder may have it whole; the damaged file stays for its owner to look at.
                                jobs.put(job, new Closed(seal, false, 0));
                                failed.accept("its copy of the job's log is damaged");
                            }
                        },
                        e -> failed.accept(String.valueOf(e.getMessage())));
    }

    /** The older ones are let go once they are all on the disk, from where they can be read again. */
    private void keepOpen(JobId job, HolderLog log) {
        opened.put(job, log);
        for (JobId older : Iterables.limit(opened.keySet(), Math.max(0, opened.size() - OPEN_LOGS))) {
            requireNonNull(opened.get(older)).whenSynced(() -> opened.remove(older));
        }
    }

    private void save(JobId job) {
        Closed closed = requireNonNull(jobs.get(job));
        services.io()
                .run(
                        () -> {
                            services.storage().replace(name(job), FORMAT.encode(closed));
                            if (!closed.whole) {
                                new LogFile(services.storage(), job).delete();
                            }
                        },
                        () -> {},
                        e -> LOG.warn("Could not note that job {} has ended: {}", job, e.getMessage()));
    }

    private static String name(JobId job) {
        return LogFile.FOLDER + "/" + job + SUFFIX;
    }
}
