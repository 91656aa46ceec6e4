package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.SharingPolicy;
import org.junit.jupiter.api.Test;

/** The errors come from policies, since those are users' code on the loop. */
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

    @Test
    void aPolicysOwnErrorFailsItsJobAlone() {
        try (Grid grid = Grid.builder().policy(new Asserting()).start()) {
            Job<Integer> job = grid.job("doomed").allocation("asserting").map(List.of(1), n -> n);

            assertThatThrownBy(job::await)
                    .isInstanceOf(GridException.class)
                    .hasMessageContaining("AssertionError: staged");
            assertThat(grid.map(List.of(1), n -> n + 1).await()).containsExactly(2);
        }
    }

    static final class Asserting implements AllocationPolicy {
        @Override
        public String name() {
            return "asserting";
        }

        @Override
        public String description() {
            return "throws an error when it allocates";
        }

        @Override
        public Allocator allocator(Board board) {
            return () -> {
                throw new AssertionError("staged");
            };
        }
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
