package org.ciranda.sim;

import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.JobId;

/** What a machine says when it has run a task. */
@FunctionalInterface
public interface NodeBehaviour {
    NodeBehaviour HONEST = (job, task, honest) -> honest;

    AttemptResult report(JobId job, SimTask task, AttemptResult honest);

    /** A wrong result. Those who forge one task with the same secret agree with each other. */
    static AttemptResult forged(SimTask task, long secret, AttemptResult honest) {
        return AttemptResult.of(
                EndReason.RESULT,
                honest.started(),
                honest.took(),
                SimTask.encode(Long.MIN_VALUE | (task.seed() ^ secret)),
                "");
    }
}
