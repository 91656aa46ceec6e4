package org.ciranda.internal.policies.courtesy;

import org.ciranda.task.policy.Sample;

enum MachineResource {
    CPU,
    MEMORY;

    double of(Sample.Share share) {
        return this == CPU ? share.cpu() : share.memory();
    }
}
