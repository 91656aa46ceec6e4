package org.ciranda.internal.jobstore;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Tag;
import org.ciranda.internal.protocol.LogEntry;
import org.ciranda.internal.wire.Wire;

/** The records of a log file. */
sealed interface Stored {
    /** The holder's epoch, and whom it has voted for in it. */
    @Tag(1355436283)
    record Promise(long term, Optional<Id> votedFor) implements Stored {}

    /**
     * One place in the log. It replaces whatever the file had at this position and after.
     *
     * @param holders empty, unless this changes them
     * @param entry an {@link LogEntry}, which only a keeper or a reader needs to decode
     */
    @Tag(2368532)
    record Line(long position, long term, List<Peer> holders, Bytes entry) implements Stored {
        private record Envelope(LogEntry entry) {}

        static Line of(long position, long term, List<Peer> holders, LogEntry entry) {
            return new Line(position, term, holders, Bytes.wrap(Wire.encode(new Envelope(entry))));
        }

        LogEntry decode() {
            return Wire.decode(entry.array(), Envelope.class).entry;
        }
    }
}
