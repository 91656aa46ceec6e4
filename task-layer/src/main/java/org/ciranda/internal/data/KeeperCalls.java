package org.ciranda.internal.data;

import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.internal.protocol.JobId;

/** The way to one job's keeper, whoever that is by now; or to a holder, once the job has ended. */
public interface KeeperCalls {
    JobId job();

    /** Where blobs are asked for first. Empty while the keeper is being looked for. */
    Optional<Peer> peer();

    /** Sends the request again until it is answered, or this way is closed. */
    <R extends Record> void call(Request<R> request, Consumer<R> onReply);
}
