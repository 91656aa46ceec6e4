package org.ciranda.internal.keeper.verify;

import org.ciranda.comm.Bytes;
import org.ciranda.task.policy.TaskView;
import org.jspecify.annotations.Nullable;

/** A task whose result is to be verified. */
public interface VerifiedTask extends TaskView {
    /** Null until it has been read from the log. */
    @Nullable
    Bytes input();

    /** Whether this is no task of the job's, but a test of a guest with a known result. */
    boolean isSpotCheck();
}
