package org.ciranda.internal.experiments.faults;

import org.junit.jupiter.api.Test;

/** The seeds that {@link FaultsTest} leaves out, so that {@code mvn test} stays quick. */
class ManyFaultsIT {
    @Test
    void everyPromiseHoldsThroughAFewHundredStorms() {
        FaultsTest.assertEveryPromiseHolds(FaultsTest.QUICK_SEEDS + 1, 300);
    }
}
