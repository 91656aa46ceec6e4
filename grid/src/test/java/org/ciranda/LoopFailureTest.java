package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.SharingPolicy;
import org.junit.jupiter.api.Test;

/** The errors come from a sharing policy, since that is a user's code on the loop. */
class LoopFailureTest {
    @Test
    void anErrorOnTheLoopClosesTheGridAndFailsItsJobsByName() {
        try (Grid grid = Grid.builder()
                .policy(new OutOfMemory())
                .sharing("out-of-memory")
                .start()) {
            Job<Integer> job = grid.map(List.of(1, 2), n -> n);

            assertThatThrownBy(job::await)
                    .isInstanceOf(GridException.class)
                    .hasMessageContaining("OutOfMemoryError: staged");
            assertThatThrownBy(() -> grid.closed().get(1, TimeUnit.MINUTES))
                    .hasCauseInstanceOf(GridException.class)
                    .hasRootCauseInstanceOf(OutOfMemoryError.class);
            assertThatThrownBy(grid::nodes)
                    .isInstanceOf(GridException.class)
                    .hasMessageContaining("OutOfMemoryError: staged");
        }
    }

    @Test
    void aGridThatIsClosedInOrderSaysSo() {
        Grid grid = Grid.local();
        assertThat(grid.closed()).isNotDone();

        grid.close();

        assertThat(grid.closed()).isCompleted();
    }

    static final class OutOfMemory implements SharingPolicy {
        @Override
        public String name() {
            return "out-of-memory";
        }

        @Override
        public String description() {
            return "throws an error when it is asked";
        }

        @Override
        public Id choose(Id own, List<Id> waiting, Ledger ledger) {
            throw new OutOfMemoryError("staged");
        }
    }
}
