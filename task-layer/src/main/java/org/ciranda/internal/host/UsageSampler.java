package org.ciranda.internal.host;

import java.io.IOException;
import org.ciranda.task.policy.Sample;

/** Looks at a machine. It blocks, and is used by one thread at a time. */
@FunctionalInterface
public interface UsageSampler {
    /** The use since the last call; for the first, since the watcher was made. */
    Sample sample() throws IOException;
}
