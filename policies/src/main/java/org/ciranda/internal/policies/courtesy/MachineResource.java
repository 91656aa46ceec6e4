package org.ciranda.internal.policies.courtesy;

import org.ciranda.task.policy.Sample;

/** A resource whose use by the owner's programs can cause a burst. */
enum MachineResource {
    CPU,
    MEMORY;

    double of(Sample.Share share) {
        return this == CPU ? share.cpu() : share.memory();
    }
}
