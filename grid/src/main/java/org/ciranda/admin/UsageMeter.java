package org.ciranda.admin;

import org.ciranda.internal.host.usage.MachineSampler;
import org.ciranda.task.policy.Sample;

/** Measures the processor time and memory that this machine's programs use, as a node does. Not thread-safe. */
public final class UsageMeter {
    private final MachineSampler sampler = FileException.get(MachineSampler::new);

    /** Starts measuring. */
    public UsageMeter() {}

    /** The use since the previous call or, for the first call, since the meter was made. */
    public Sample sample() {
        return FileException.get(sampler::sample);
    }
}
