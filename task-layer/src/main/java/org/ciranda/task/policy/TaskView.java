package org.ciranda.task.policy;

import java.util.List;

/** A task that has no outcome yet. */
public interface TaskView {
    long index();

    /** The submitter's estimate, in any unit; 1 if it gave none. */
    double cost();

    /** Every attempt at it, ended or not. */
    List<? extends AttemptView> attempts();
}
