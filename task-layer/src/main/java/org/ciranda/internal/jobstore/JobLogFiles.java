package org.ciranda.internal.jobstore;

import java.io.IOException;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.protocol.LogEntryPage;
import org.ciranda.internal.raft.RaftLog;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.FrameFile;
import org.ciranda.internal.storage.Storage;
import org.ciranda.internal.wire.Wire;

/** Where durable jobs' logs lie on a node's disk, and how their entries become Raft's bytes. */
final class JobLogFiles {
    static final String FOLDER = "jobs";
    static final FileFormat FORMAT = new FileFormat("CJOB", 3, 2);

    private final Storage storage;
    private final Loop loop;
    private final BlockingIo io;

    JobLogFiles(Storage storage, Loop loop, BlockingIo io) {
        this.storage = storage;
        this.loop = loop;
        this.io = io;
    }

    static Bytes encode(LogEntry entry) {
        return Bytes.wrap(Wire.encode(entry, LogEntry.class));
    }

    static LogEntry decode(Bytes payload) {
        return Wire.decode(payload.array(), LogEntry.class);
    }

    static String damagedOn(Peer node) {
        return "its log is damaged on node " + node.id().brief();
    }

    /** The job whose log starts with this entry. */
    static JobSpec spec(Bytes firstEntry) {
        return ((LogEntry.JobOpened) decode(firstEntry)).job();
    }

    /** Reads about one batch of the entries from one position to another. */
    static void readPage(RaftLog log, long from, long to, Consumer<LogEntryPage> read, Consumer<String> failed) {
        log.read(
                from,
                to,
                entries -> read.accept(new LogEntryPage(
                        entries.stream().map(entry -> decode(entry.payload())).toList(),
                        from + entries.size(),
                        entries.get(entries.size() - 1).term())),
                e -> failed.accept(String.valueOf(e.getMessage())));
    }

    /** The log of a job that has no file here yet. */
    RaftLog create(JobId job, Consumer<IOException> onWriteFailure) {
        return new RaftLog(new FrameFile(storage, name(job), FORMAT), loop, io, onWriteFailure);
    }

    /** The log of a job that has or should have a file here. Blocks. */
    RaftLog load(JobId job, Consumer<IOException> onWriteFailure) throws IOException {
        JobLogMigration.upgrade(storage, name(job));
        return create(job, onWriteFailure).load();
    }

    /** As {@link #load}, but of a job whose first write may have failed. Blocks. */
    RaftLog loadIfPresent(JobId job, Consumer<IOException> onWriteFailure) throws IOException {
        return storage.size(name(job)) == 0 && storage.size(JobArchive.name(job)) == 0
                ? create(job, onWriteFailure)
                : load(job, onWriteFailure);
    }

    /** Blocks. */
    void delete(JobId job) throws IOException {
        storage.delete(name(job));
    }

    private static String name(JobId job) {
        return FOLDER + "/" + job + ".log";
    }
}
