package org.ciranda.sim;

import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.JobId;

/** What a machine says when it has run a task. */
@FunctionalInterface
public interface Conduct {
    Conduct HONEST = (job, task, honest) -> honest;

    Finish say(JobId job, SimTask task, Finish honest);

    /** A wrong result. Those who forge one task with the same secret agree with each other. */
    static Finish forged(SimTask task, long secret, Finish honest) {
        return Finish.of(
                Ending.RESULT,
                honest.started(),
                honest.took(),
                SimTask.encode(Long.MIN_VALUE | (task.seed() ^ secret)),
                "");
    }
}
