package org.ciranda.internal.jobstore;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.internal.protocol.JobId;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.FrameFile;
import org.ciranda.internal.storage.Storage;
import org.ciranda.internal.wire.Wire;

/**
 * Lists the blobs that one durable job keeps on this node, so that they are kept after a restart without reading the job's log. Its
 * records are the log's own {@code Retained} and {@code Released}. Blocks, and is used on one thread.
 */
final class PinFile {
    static final String FOLDER = "pins";

    private static final FileFormat FORMAT = new FileFormat("CPIN", 1, 0);

    private final Storage storage;
    private final String name;
    private final FrameFile file;
    private long end = FrameFile.START;
    private boolean failed;

    PinFile(Storage storage, JobId job) {
        this.storage = storage;
        this.name = FOLDER + "/" + job;
        this.file = new FrameFile(storage, name, FORMAT);
    }

    /** Returns false if the file is damaged, and so lists too little. */
    boolean read(Consumer<LogEntry> each) throws IOException {
        FrameFile.Scan scan = file.endScan(
                file.scanFrom(FrameFile.START, (body, span) -> each.accept(Wire.decode(body, LogEntry.class))));
        end = scan.end();
        return !scan.damaged();
    }

    /** @param anew whether these records take the place of all that it has */
    void write(List<LogEntry> records, boolean anew) throws IOException {
        if (!anew && failed) {
            throw new IOException("an earlier write of " + name + " has failed");
        } else if (anew || !records.isEmpty()) {
            List<byte[]> frames = records.stream()
                    .map(record -> FrameFile.frame(Wire.encode(record, LogEntry.class)))
                    .toList();
            long from = anew ? FrameFile.START : end;
            failed = true;
            file.write(from, frames);
            failed = false;
            end = from + frames.stream().mapToLong(frame -> frame.length).sum();
        }
    }

    void delete() throws IOException {
        storage.delete(name);
    }
}
