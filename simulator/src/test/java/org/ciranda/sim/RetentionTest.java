package org.ciranda.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing of an ended job stays for ever, and it still never starts again. */
class RetentionTest {

    private final SimGrid grid = new SimGrid(1);
    private final Map<SimNode, Duration> ahead = new HashMap<>();

    @Test
    void aNodeThatHasHadManyJobsStoresAndReadsNoMoreThanAfterAFew() {
        SimNode node = grid.settled(1).node("n0");
        runAndExpire(10);
        List<String> files = node.disk().names();
        long read = bytesReadAtStart(node);

        runAndExpire(200);

        assertThat(node.disk().names()).isEqualTo(files).noneMatch(name -> name.startsWith("jobs/"));
        assertThat(bytesReadAtStart(node)).isCloseTo(read, within(20L));
        assertThat(node.budgets().disk().used()).isZero();
    }

    @Test
    void resultsThatNobodyCollectsStayForNinetyDays() {
        SimNode node = grid.settled(1).node("n0");
        SimJob job = grid.job(SimTask.bag(3, ofMillis(1)))
                .submit(grid.client("laptop"))
                .await();

        passDays(89, List.of(node));
        assertThat(job.find(node).orElseThrow().role()).isEqualTo(Role.SERVES_LOG);
        passDays(2, List.of(node));
        assertThat(job.find(node).orElseThrow().role()).isEqualTo(Role.KNOWS_END);
        passDays(31, List.of(node));
        assertThat(job.find(node)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHolderThatMissedTheEndCannotReviveAJobThatTheOthersHaveDeleted(boolean asFrozenKeeper) {
        SimClient laptop = grid.settled(3).client("laptop");
        SimJob job = grid.job(SimTask.bag(60, ofSeconds(1))).retries(0).submit(laptop);
        grid.run(ofSeconds(5));
        SimNode stale = job.keeper();
        List<SimNode> others =
                grid.nodes().stream().filter(node -> node != stale).toList();
        grid.network().partition(Set.of(stale.name()));
        if (asFrozenKeeper) {
            stale.freeze();
        } else {
            stale.powerOff();
        }
        job.await().collected();
        passDays(40, others);
        assertThat(others).allMatch(node -> node.disk().list("jobs").isEmpty());
        others.get(0).disk().damage("retention");
        restart(others.get(0));
        int starts = job.starts();

        grid.network().heal();
        if (asFrozenKeeper) {
            stale.thaw();
        } else {
            stale.start(grid.invite());
        }
        grid.run(ofSeconds(120));

        assertThat(job.starts()).isEqualTo(starts);
        assertThat(job.find(stale).orElseThrow().lacksMajority()).isTrue();
    }

    @Test
    void aSubmitterWhoseClockIsFarBehindStillHasItsJobsRunAndTakenOver() {
        grid.settled(3);
        runAndExpire(1);
        SimClient laptop = grid.client("slow clock");
        laptop.jumpClock(Duration.ofDays(-1_000));
        SimJob job = grid.job(SimTask.bag(60, ofSeconds(1))).submit(laptop);
        grid.run(ofSeconds(5));

        job.keeper().kill();

        job.await().verify();
    }

    private void runAndExpire(int jobs) {
        SimClient laptop = grid.client("laptop " + jobs);
        for (int i = 0; i < jobs; i++) {
            grid.job(SimTask.bag(1, ofMillis(1))).submit(laptop).await().collected();
        }
        passDays(40, grid.nodes());
    }

    /** A node looks for what has expired when it starts, and every hour. Restarts make the days pass sooner. */
    private void passDays(int days, List<SimNode> nodes) {
        grid.run(ofSeconds(5));
        for (int day = 0; day < days; day++) {
            for (SimNode node : nodes) {
                ahead.merge(node, Duration.ofDays(1), Duration::plus);
                restart(node);
            }
        }
    }

    private void restart(SimNode node) {
        node.kill();
        node.start(grid.invite(), true);
        node.jumpClock(ahead.getOrDefault(node, Duration.ZERO));
        grid.run(ofSeconds(2));
    }

    private long bytesReadAtStart(SimNode node) {
        long before = node.disk().bytesRead();
        restart(node);
        return node.disk().bytesRead() - before;
    }
}
