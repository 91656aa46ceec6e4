package org.ciranda.internal.host;

import org.ciranda.internal.storage.BlockingIo;

/**
 * The machine that a node runs on, and its owner's settings.
 *
 * @param name the same for every program on the machine, so that a job can say where it was submitted
 * @param io runs the sampler, which must not wait behind disk operations
 * @param courtesy the name of the courtesy policy
 */
public record HostConfig(
        String name, int processors, UsageSampler sampler, BlockingIo io, String courtesy, ResourceLimits limits) {}
