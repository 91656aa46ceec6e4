package org.ciranda.task;

import java.util.List;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;

/**
 * A task on its way to a node, or in its queue. An attempt is only ever at one node: whoever hands it on forgets it.
 *
 * @param checkpoint the state to start from; empty if there is none
 * @param avoid the nodes that have had their try at the task, and must not steal it
 */
public record Attempt(Claim claim, Bytes input, Bytes checkpoint, List<Id> avoid) {
    public long weight() {
        return Limits.weigh(input) + checkpoint.size();
    }

    public Attempt with(Claim other) {
        return new Attempt(other, input, checkpoint, avoid);
    }
}
