package org.ciranda.internal.host;

import org.ciranda.internal.storage.BlockingIo;

/**
 * The machine that a node is a guest on, and its owner's wishes.
 *
 * @param name the same for every program on the machine, so that a job can say where it was started
 * @param io runs the watcher, which must not wait for the disk
 * @param courtesy the policy's name
 */
public record HostConfig(
        String name, int processors, UsageSampler sampler, BlockingIo io, String courtesy, ResourceLimits limits) {}
