package org.ciranda.internal.protocol;

import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Tag;

/** The part of a job for whose sake its holders keep some blobs, and its keeper some refs. These records are stored. */
public sealed interface BlobOwner {
    /** The job's code and function. */
    @Tag(1)
    record Code() implements BlobOwner {}

    /** One batch of inputs, until all its tasks have ended. */
    @Tag(2)
    record Inputs(long first, int count) implements BlobOwner {}

    /** The input of a graph's task, for as long as the task may have to run again. */
    @Tag(3)
    record GraphInput(long key) implements BlobOwner {}

    /** @param hash tells one task's checkpoints apart */
    @Tag(4)
    record Checkpoint(long task, int hash) implements BlobOwner {}

    /**
     * A result, or what a task threw. This is the one kind that outlives its job.
     *
     * @param hash tells the results of one task's attempts apart
     */
    @Tag(5)
    record Output(long task, int hash) implements BlobOwner {}

    /** An owner, with what it needs. */
    record Needs(BlobOwner owner, List<Blob> blobs, List<RefId> refs) {
        /** What some encoded values name. Refs of the job itself are left out, since its graph keeps those. */
        public static Needs of(BlobOwner owner, List<Bytes> values, JobId job) {
            List<Envelope> envelopes =
                    values.stream().filter(Envelope::isOne).map(Envelope::of).toList();
            return new Needs(
                    owner,
                    envelopes.stream()
                            .flatMap(each -> each.blobs().stream())
                            .distinct()
                            .toList(),
                    envelopes.stream()
                            .flatMap(each -> each.refs().stream())
                            .filter(ref -> !ref.job().equals(job))
                            .distinct()
                            .toList());
        }

        /** Whether a new keeper has to know of it: to release it one day, or to borrow its refs again. */
        public boolean outlastsKeeper() {
            return !(owner instanceof Output) || !refs.isEmpty();
        }

        public boolean isEmpty() {
            return blobs.isEmpty() && refs.isEmpty();
        }
    }
}
