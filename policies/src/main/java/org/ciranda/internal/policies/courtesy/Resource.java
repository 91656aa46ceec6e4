package org.ciranda.internal.policies.courtesy;

import org.ciranda.task.policy.Sample;

enum Resource {
    CPU,
    MEMORY;

    double of(Sample.Share share) {
        return this == CPU ? share.cpu() : share.memory();
    }
}
