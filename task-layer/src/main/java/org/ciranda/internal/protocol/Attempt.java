package org.ciranda.internal.protocol;

import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;

/**
 * A task on its way to a node, or in its queue. An attempt is only ever at one node: whoever hands it on forgets it.
 *
 * @param checkpoint the state to start from; empty if there is none
 * @param avoid the nodes that have had their try at the task, and must not steal it
 */
public record Attempt(AttemptId id, Kind kind, Bytes input, Bytes checkpoint, List<Id> avoid) {
    public enum Kind {
        TRUSTED,
        /** On a node that the job does not trust, whose result must be able to pass the submitter's filter. */
        GUEST,
        /** No task, but the question whether two results, in place of the input and the checkpoint, are the same. */
        COMPARISON
    }

    public long weight() {
        return Limits.weigh(input) + checkpoint.size();
    }

    public Attempt with(AttemptId other) {
        return new Attempt(other, kind, input, checkpoint, avoid);
    }
}
