package org.ciranda.internal.protocol;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Done;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;

/** What peers say about refs, and about the blobs that jobs keep. Each request may be sent any number of times. */
public interface DataMessages {
    /** To a holder: fetch these blobs, and keep them. The reply says that they are on its disk, or why not. */
    @Tag(150)
    record KeepBlobs(JobId job, List<BlobOwner.Needs> needs, List<Peer> sources) implements Request<KeepReply> {}

    record KeepReply(Optional<FetchFailure> failure) {}

    /** To a holder that could not serve these blobs: get them from the others. The reply says whether they are lost. */
    @Tag(157)
    record RepairBlobs(JobId job, List<Blob> blobs) implements Request<KeepReply> {}

    /** To the node that computed some values of a graph: free those of these tasks, and go on keeping the others. */
    @Tag(151)
    record FreeValues(JobId job, List<Long> tasks, boolean all) implements Message {}

    /** To a node that has used a value: nobody will need these blobs again. */
    @Tag(152)
    record DropBlobs(List<Blob> blobs) implements Message {}

    /** To a keeper: what do these refs stand for? The reply has those that are ready. */
    @Tag(153)
    record ReadRefs(JobId job, List<RefId> refs, ReadMode mode) implements Request<RefValues> {}

    enum ReadMode {
        AT_ONCE,
        /** If none is ready, the reply waits a while for one. */
        WAIT,
        /** The same, but their blobs were not where the last reply said. */
        MISSING
    }

    /** @param truncated whether more are ready than fit in one reply */
    record RefValues(List<RefValue> values, boolean truncated) {}

    /** To a graph's keeper: a task of another job has used these values on this node. */
    @Tag(154)
    record RefsUsed(JobId job, List<Long> keys, Peer node) implements Message {}

    /** To a graph's keeper: a change to the values that one borrower needs. With no change, it renews the loan. */
    @Tag(155)
    record BorrowRefs(JobId job, Loan loan) implements Request<Done> {}

    /** @param sequence rises with each change, so that a late duplicate undoes nothing */
    record Loan(long borrower, long sequence, List<Long> added, List<Long> removed) {
        /** The borrower that has submitted the graph. It has each of its own tasks' values from the start. */
        public static final long SUBMITTER = 0;
    }

    /** To a graph's keeper: tasks that its tasks have spawned. The reply says that they are safe in the log. */
    @Tag(156)
    record SpawnTasks(JobId job, List<SpawnedTask> tasks) implements Request<Done> {}

    /** @param parent the index of the task that spawned it */
    record SpawnedTask(long parent, long key, Bytes input) {
        /**
         * Every attempt at a task gives the same child the same key, so that a retry or a copy spawns nothing twice.
         *
         * @param earlier how many tasks the attempt has spawned before
         */
        public static SpawnedTask by(Attempt parent, int earlier, Bytes input) {
            long hash = Hashing.murmur3_128()
                    .newHasher()
                    .putLong(parent.graph().orElseThrow().key())
                    .putInt(parent.checkpoint().hashCode())
                    .putInt(earlier)
                    .putBytes(input.array())
                    .hash()
                    .asLong();
            return new SpawnedTask(parent.id().task(), hash | Long.MIN_VALUE, input);
        }
    }
}
