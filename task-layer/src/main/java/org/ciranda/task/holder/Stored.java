package org.ciranda.task.holder;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.comm.wire.MalformedException;
import org.ciranda.comm.wire.Wire;
import org.ciranda.task.Terms;
import org.ciranda.task.log.Entry;

/** The records of a log file. */
sealed interface Stored {
    /** The holder's epoch, and whom it has voted for in it. */
    record Promise(long epoch, Optional<Id> votedFor) implements Stored {}

    /**
     * One place in the log. It replaces whatever the file had at this position and after.
     *
     * @param holders empty, unless this changes them
     * @param entry an {@link Entry}, which only a keeper or a reader needs to decode
     */
    record Line(long position, long epoch, List<Peer> holders, Bytes entry) implements Stored {
        private record Envelope(Entry entry) {}

        /** The first line of a log of version 1 ends before these, the last fields of the job's terms and of its spec. */
        private record AddedInVersion2(double cpu, String machine) {}

        static Line of(long position, long epoch, List<Peer> holders, Entry entry) {
            return new Line(position, epoch, holders, Bytes.wrap(Wire.encode(new Envelope(entry))));
        }

        Entry decode() {
            try {
                return Wire.decode(entry.array(), Envelope.class).entry;
            } catch (MalformedException e) {
                if (position != 1) {
                    throw e;
                }
                byte[] added = Wire.encode(new AddedInVersion2(Terms.DEFAULT_CPU, ""));
                return Wire.decode(com.google.common.primitives.Bytes.concat(entry.array(), added), Envelope.class)
                        .entry;
            }
        }
    }
}
