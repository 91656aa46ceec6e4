package org.ciranda.internal.jobstore;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.comm.Done;
import org.ciranda.internal.blob.BlobFiles;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.BlobOwner;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.raft.LogRecord;
import org.ciranda.internal.storage.BlockingIo;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.FrameFile;
import org.ciranda.internal.storage.Storage;
import org.ciranda.internal.wire.MalformedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a node's folder from before there were blobs up to date, once. The chunks of code become blobs, and so do the attachments
 * that are inside jobs' logs. Both had the SHA-256 of at most a megabyte as their name, as a blob has. Blocks.
 */
final class BlobMigration {
    private static final Logger LOG = LoggerFactory.getLogger(BlobMigration.class);
    private static final String CHUNKS = "chunks";

    /** Its presence says that the folder has been migrated, and its version is that of the blobs' files and names. */
    private static final String MARKER = "blobs.format";

    private static final FileFormat FORMAT = new FileFormat("CBLB", 1, 0);

    private final Storage storage;
    private final BlobFiles blobs;

    private BlobMigration(Storage storage, BlobFiles blobs) {
        this.storage = storage;
        this.blobs = blobs;
    }

    /** What fails, as on a full disk, is tried again at the next start, and keeps neither the node nor its other jobs from starting. */
    static void run(Storage storage, BlobFiles blobs) throws IOException {
        if (FORMAT.readOrSetAside(storage, MARKER, Done.class, "The node looks through its logs again")
                .isPresent()) {
            return;
        }
        BlobMigration migration = new BlobMigration(storage, blobs);
        boolean whole = tryTo(migration::moveChunks);
        for (String name : storage.list(JobLogFiles.FOLDER)) {
            if (name.matches("\\p{XDigit}{16}\\.log")) {
                whole &= tryTo(() -> migration.copyAttachments(
                        JobId.parse(name.substring(0, name.indexOf('.'))), JobLogFiles.FOLDER + "/" + name));
            }
        }
        if (whole) {
            boolean unused = tryTo(() -> storage.replace(MARKER, FORMAT.encode(new Done())));
        }
    }

    private static boolean tryTo(BlockingIo.Action step) {
        try {
            step.run();
            return true;
        } catch (IOException | MalformedException e) {
            LOG.warn("Some of what an earlier release stored cannot be converted yet: {}", e.getMessage());
            return false;
        }
    }

    private void moveChunks() throws IOException {
        for (String name : storage.list(CHUNKS)) {
            store(name, storage.read(CHUNKS + "/" + name));
            storage.delete(CHUNKS + "/" + name);
        }
    }

    private void copyAttachments(JobId job, String log) throws IOException {
        JobLogMigration.upgrade(storage, log);
        List<Blob> attached = new ArrayList<>();
        new FrameFile(storage, log, JobLogFiles.FORMAT).scanFrom(FrameFile.START, (body, span) -> {
            if (LogRecord.decode(body) instanceof LogRecord.Entry entry
                    && JobLogFiles.decode(entry.payload()) instanceof LogEntry.Attached old) {
                store(old.chunk().digest().hex(), old.chunk().bytes().array());
                attached.add(old.blob());
            }
        });
        if (!attached.isEmpty()) {
            PinFile pins = new PinFile(storage, job);
            List<LogEntry> records = new ArrayList<>();
            boolean unused = pins.read(records::add);
            records.add(new LogEntry.Retained(List.of(new BlobOwner.Needs(JobBlobs.WHOLE_JOB, attached, List.of()))));
            pins.write(records, true);
        }
    }

    private void store(String name, byte[] bytes) throws IOException {
        blobs.delete(name);
        blobs.write(name, 0, bytes);
        blobs.sync(name);
    }
}
