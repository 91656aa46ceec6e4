package org.ciranda.task.policy;

import java.util.List;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.Terms;

/** Is this result good enough, and if not who runs the task next? Chosen for each job, and asked by its keeper. */
public interface VerificationPolicy extends Policy {
    Verifier verifier(Terms terms, RandomGenerator random);

    /** Judges one job's results. It may keep a ballot, and decide it during any later call. */
    @FunctionalInterface
    interface Verifier {
        /** A provisional result has been added to a ballot. */
        void voted(Ballot ballot);

        /** Nothing is queued or running, so no further vote comes unless the verifier asks for one. */
        default void stalled() {}
    }

    /** One task's provisional results. The policy sees only which of them are equal. */
    interface Ballot {
        long task();

        List<Vote> votes();

        /** Makes a group's result the task's outcome, for good, and cancels its other attempts. */
        void accept(int group);

        /** Asks for one more attempt, on a node that has had none and passes the test, once there is such a node. */
        void askAnother(Predicate<NodeInfo> voter);

        /** Forgets a site's votes, and reopens the task if that leaves none. */
        void discard(Id site);
    }

    /** @param group the same for equal results */
    record Vote(NodeInfo node, int group) {}
}
