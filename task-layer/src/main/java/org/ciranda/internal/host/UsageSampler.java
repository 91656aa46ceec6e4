package org.ciranda.internal.host;

import java.io.IOException;
import org.ciranda.task.policy.Sample;

/** Measures the use of a machine. It blocks, and is used by one thread at a time. */
@FunctionalInterface
public interface UsageSampler {
    /** The use since the previous call, or since the sampler was created. */
    Sample sample() throws IOException;
}
