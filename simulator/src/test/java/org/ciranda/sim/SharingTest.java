package org.ciranda.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.List;
import org.ciranda.internal.protocol.NodeRequirements;
import org.junit.jupiter.api.Test;

/** Two sites that lend each other slots. */
class SharingTest {
    private static final String AWAY = "away";

    private final SimGrid grid = new SimGrid(1);
    private final SimNode home = grid.node("n0");
    private final SimNode away = grid.node("n1").site(AWAY);

    @Test
    void aGiftLeavesNoDebt() {
        start(1, 1);
        lend(home, away, 20);
        assertThat(home.standing(AWAY).given()).isCloseTo(20, within(0.1));
        assertThat(home.standing(AWAY).balance()).isZero();

        lend(away, home, 5);
        assertThat(home.standing(AWAY).balance()).isCloseTo(5, within(0.1));
        lend(home, away, 2);
        assertThat(home.standing(AWAY).balance()).isCloseTo(3, within(0.1));
    }

    @Test
    void nodesThatRepayOneFavorAtOnceLeaveNoDebt() {
        start(4, 1);
        lend(away, home, 2);
        lend(home, away, 8);
        assertThat(home.standing(AWAY).balance()).isZero();

        lend(away, home, 5);
        assertThat(grid.nodes())
                .filteredOn(node -> node.site().equals(SimGrid.HOME))
                .allSatisfy(node -> assertThat(node.standing(AWAY).balance()).isCloseTo(5, within(0.1)));
    }

    @Test
    void preemptedWorkEarnsNothing() {
        start(1, 1);
        SimJob guest = submit(away, 2, ofSeconds(4));
        grid.run(ofSeconds(2));
        submit(home, 1, ofSeconds(60));
        guest.await().verify();

        assertThat(guest.workAt(SimGrid.HOME)).isCloseTo(ofSeconds(2), ofMillis(100));
        assertThat(away.standing(SimGrid.HOME).received()).isZero();
        assertThat(home.standing(AWAY).given()).isZero();
    }

    @Test
    void aSlotAtHomeDoesNotWaitForTasksThatAreQueuedAtBusyGuests() {
        start(1, 9);
        grid.job(SimTask.bag(9, ofSeconds(60))).sites().submit(away);
        grid.run(ofSeconds(1));

        assertThat(submit(home, 10, ofMillis(1010)).await().makespan()).isCloseTo(ofMillis(10_100), ofMillis(100));
    }

    @Test
    void aSmallJobDoesNotWaitBehindAHugeOne() {
        SimGrid lab = new SimGrid(1).settled(2);
        lab.job(SimTask.bag(1000, ofMillis(100))).submit(lab.node("n0"));
        lab.run(ofSeconds(1));

        assertThat(lab.job(SimTask.bag(10, ofMillis(100)))
                        .submit(lab.node("n1"))
                        .await()
                        .makespan())
                .as("half of the slots would take 1 s")
                .isLessThan(ofMillis(1500));
    }

    /** Has one site run so many tasks of a second for another, and lets the news spread. */
    private void lend(SimNode provider, SimNode consumer, int tasks) {
        grid.job(SimTask.bag(tasks, ofSeconds(1)))
                .require(new NodeRequirements(0, 0, "", List.of(provider.site())))
                .verification("first")
                .submit(consumer)
                .await()
                .verify();
        grid.run(ofSeconds(60));
    }

    private SimJob submit(SimNode keeper, int tasks, Duration each) {
        return grid.job(SimTask.bag(tasks, each)).verification("first").submit(keeper);
    }

    /** Each node has its site's name as a label, so that a job can ask for one site alone. */
    private void start(int atHome, int elsewhere) {
        for (int i = 2; i <= elsewhere; i++) {
            grid.node("n" + i).site(AWAY);
        }
        for (int i = 0; i < atHome + elsewhere; i++) {
            SimNode node = grid.node("n" + i);
            node.labels(node.site());
        }
        grid.settled(atHome + elsewhere).run(ofSeconds(3));
    }
}
