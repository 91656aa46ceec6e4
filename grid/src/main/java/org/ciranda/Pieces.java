package org.ciranda;

import java.io.IOException;
import org.ciranda.comm.Bytes;

/** Where the pieces of one job's attachments are. */
interface Pieces {
    /** Blocks. Gives other bytes, or none, if there is no such piece. */
    byte[] read(long position, Bytes digest) throws IOException;
}
