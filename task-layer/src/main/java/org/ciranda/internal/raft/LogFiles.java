package org.ciranda.internal.raft;

import java.io.IOException;
import org.ciranda.internal.storage.DerivedFile;
import org.ciranda.internal.storage.FileFormat;
import org.ciranda.internal.storage.FrameFile;
import org.ciranda.internal.storage.Storage;

/** The files of one log. The index and the snapshot are derived from the entries, and a short log has neither. Blocks. */
public final class LogFiles {

    private static final FileFormat INDEX = new FileFormat("CIDX", 1, 0);
    private static final FileFormat SNAPSHOT = new FileFormat("CSNP", 1, 0);

    final FrameFile entries;
    final DerivedFile<LogIndex.Saved> index;
    final DerivedFile<Snapshot> snapshot;

    /** @param stem the name of the entries' file, without its suffix */
    public LogFiles(Storage storage, String stem, FrameFile entries) {
        this.entries = entries;
        this.index = new DerivedFile<>(storage, stem + ".index", INDEX, LogIndex.Saved.class);
        this.snapshot = new DerivedFile<>(storage, stem + ".snapshot", SNAPSHOT, Snapshot.class);
    }

    public void deleteDerived() throws IOException {
        snapshot.delete();
        index.delete();
    }
}
