package org.ciranda.samples.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import org.ciranda.Grid;
import org.ciranda.samples.checkpoint.LongestCollatz.Search;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LongestCollatzTest {
    /** An attempt that started afresh would come to the same place, and die there again. */
    @Test
    @Timeout(180)
    void goesOnFromItsCheckpointAfterItsWorkerDies() {
        try (Grid grid = Grid.builder().workerProcesses().start()) {
            Search found = grid.job("collatz")
                    .code(LongestCollatz.class, LongestCollatzTest.class)
                    .submit(() -> LongestCollatz.below(1_000_000, next -> {
                        if (next == 1 + 2 * LongestCollatz.STRIDE) {
                            Runtime.getRuntime().halt(1);
                        }
                    }))
                    .join();

            // OEIS A006877 and A006878.
            assertThat(found).isEqualTo(new Search(1_000_000, 837_799, 524));
        }
    }
}
