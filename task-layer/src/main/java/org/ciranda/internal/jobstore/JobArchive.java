package org.ciranda.internal.jobstore;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.ClientMessages.HolderStatus;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.LogEntryPage;
import org.ciranda.internal.raft.RaftLog;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.DamagedFileException;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.Storage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The durable jobs that have ended. Results are kept until a user has collected them, and for a week after. The fact that a
 * job ended is kept for ever, so that a holder that missed the end cannot start the job again.
 */
final class JobArchive {
    static final String SUFFIX = ".end";

    private static final Logger LOG = LoggerFactory.getLogger(JobArchive.class);
    private static final FileFormat FORMAT = new FileFormat("CEND", 2, 1);
    private static final Duration RETENTION = Duration.ofDays(7);
    private static final int MAX_OPEN_LOGS = 2;

    /**
     * A {@code .end} file.
     *
     * @param whole whether this node has the whole log
     * @param changed when the job ended or was collected, by this node's clock
     */
    record ArchivedJob(JobEnd end, boolean whole, long changed) {}

    private record Reader(Consumer<RaftLog> opened, Consumer<String> failed) {}

    private final Loop loop;
    private final Storage storage;
    private final BlockingIo io;
    private final JobLogFiles files;
    private final Map<JobId, ArchivedJob> jobs = new LinkedHashMap<>();
    private final Map<JobId, RaftLog> openLogs = new LinkedHashMap<>();
    private final Map<JobId, List<Reader>> opening = new HashMap<>();
    private final Set<JobId> damaged = new HashSet<>();

    JobArchive(Loop loop, Storage storage, BlockingIo io) {
        this.loop = loop;
        this.storage = storage;
        this.io = io;
        this.files = new JobLogFiles(storage, loop, io);
    }

    /** Returns false if the job has no such file, or a damaged one. Blocks, and comes before all else. */
    boolean load(JobId job) throws IOException {
        try {
            if (storage.size(name(job)) > 0) {
                jobs.put(job, FORMAT.decode(storage.read(name(job)), name(job), ArchivedJob.class));
            }
        } catch (DamagedFileException e) {
            LOG.warn("Job {}: {}", job, e.getMessage());
        }
        return jobs.containsKey(job);
    }

    Optional<JobEnd> end(JobId job) {
        return Optional.ofNullable(jobs.get(job)).map(ArchivedJob::end);
    }

    /** Less those that were forgotten. */
    Stream<JobId> jobs() {
        return jobs.entrySet().stream()
                .filter(job -> !job.getValue().end.forgotten())
                .map(Map.Entry::getKey);
    }

    Optional<HolderStatus> holderStatus(JobId job, Peer self) {
        return Optional.ofNullable(jobs.get(job)).map(archived -> {
            JobEnd end = archived.end;
            String problem = end.forgotten()
                    ? "a user has had it forgotten"
                    : damaged.contains(job) ? JobLogFiles.damagedOn(self) : "";
            return new HolderStatus(
                    self,
                    archived.whole && problem.isEmpty() ? Role.SERVES_LOG : Role.KNOWS_END,
                    end.status(),
                    end.holders(),
                    end.term(),
                    end.position(),
                    problem);
        });
    }

    /** @param log this node's copy, if it has one */
    void add(JobId job, JobEnd end, @Nullable RaftLog log) {
        boolean whole = log != null && !end.forgotten() && log.has(end.position(), end.term());
        jobs.put(job, new ArchivedJob(end, whole, loop.wallMicros()));
        if (log == null) {
            save(job);
        } else {
            if (whole) {
                keepOpen(job, log);
            }
            log.whenSynced(() -> save(job));
        }
    }

    void collected(JobId job) {
        ArchivedJob archived = jobs.get(job);
        if (archived != null && !archived.end.collected()) {
            jobs.put(job, new ArchivedJob(archived.end.asCollected(), archived.whole, loop.wallMicros()));
            saveOnceSynced(job);
        }
    }

    void forget(JobId job) {
        ArchivedJob archived = requireNonNull(jobs.get(job));
        jobs.put(job, new ArchivedJob(archived.end.asForgotten(), false, loop.wallMicros()));
        saveOnceSynced(job);
        openLogs.remove(job);
    }

    void deleteExpiredLogs() {
        long now = loop.wallMicros();
        for (Map.Entry<JobId, ArchivedJob> job : jobs.entrySet()) {
            ArchivedJob archived = job.getValue();
            if (archived.whole && archived.end.collected() && now - archived.changed > RETENTION.toNanos() / 1_000) {
                job.setValue(new ArchivedJob(archived.end, false, now));
                openLogs.remove(job.getKey());
                save(job.getKey());
            }
        }
    }

    Optional<LogReader> reader(JobId job) {
        return Optional.ofNullable(jobs.get(job))
                .filter(archived -> archived.whole && !damaged.contains(job))
                .map(archived -> new LogReader() {
                    @Override
                    public long committed() {
                        return archived.end.position();
                    }

                    @Override
                    public void check(long position, long term, Consumer<Boolean> same, Consumer<String> failed) {
                        open(
                                job,
                                archived.end,
                                log -> same.accept(position <= committed() && log.has(position, term)),
                                failed);
                    }

                    @Override
                    public void read(long from, Consumer<LogEntryPage> read, Consumer<String> failed) {
                        open(
                                job,
                                archived.end,
                                log -> JobLogFiles.readPage(log, from, committed(), read, reason -> {
                                    // Opened anew, it shows whether it is damaged.
                                    openLogs.remove(job, log);
                                    failed.accept(reason);
                                }),
                                failed);
                    }
                });
    }

    private void open(JobId job, JobEnd end, Consumer<RaftLog> then, Consumer<String> failed) {
        RaftLog ready = openLogs.get(job);
        if (ready != null) {
            then.accept(ready);
            return;
        }
        // A long log takes a while to read, during which its readers ask again.
        List<Reader> readers = opening.computeIfAbsent(job, unused -> new ArrayList<>());
        readers.add(new Reader(then, failed));
        if (readers.size() == 1) {
            io.call(
                    () -> files.load(job, neverWritten -> {}),
                    log -> loaded(job, end, log),
                    e -> failReaders(job, String.valueOf(e.getMessage())));
        }
    }

    private void loaded(JobId job, JobEnd end, RaftLog log) {
        if (log.has(end.position(), end.term())) {
            keepOpen(job, log);
            requireNonNull(opening.remove(job)).forEach(reader -> reader.opened.accept(log));
            return;
        }
        // Another holder may have it whole. The damaged file stays as long as a whole one would, for its owner to look
        // at.
        if (damaged.add(job)) {
            LOG.warn("Job {}: this node's copy of its results is damaged", job);
        }
        failReaders(job, "its copy of the job's log is damaged");
    }

    private void failReaders(JobId job, String reason) {
        requireNonNull(opening.remove(job)).forEach(reader -> reader.failed.accept(reason));
    }

    /** An older log is closed once all of it is on the disk, from where it can be read again. */
    private void keepOpen(JobId job, RaftLog log) {
        openLogs.put(job, log);
        for (JobId older : Iterables.limit(openLogs.keySet(), Math.max(0, openLogs.size() - MAX_OPEN_LOGS))) {
            requireNonNull(openLogs.get(older)).whenSynced(() -> openLogs.remove(older));
        }
    }

    private void saveOnceSynced(JobId job) {
        Optional.ofNullable(openLogs.get(job)).ifPresentOrElse(log -> log.whenSynced(() -> save(job)), () -> save(job));
    }

    private void save(JobId job) {
        ArchivedJob archived = requireNonNull(jobs.get(job));
        io.run(
                () -> {
                    storage.replace(name(job), FORMAT.encode(archived));
                    if (!archived.whole) {
                        files.delete(job);
                    }
                },
                () -> {},
                e -> LOG.warn("Could not note that job {} has ended: {}", job, e.getMessage()));
    }

    static String name(JobId job) {
        return JobLogFiles.FOLDER + "/" + job + SUFFIX;
    }
}
