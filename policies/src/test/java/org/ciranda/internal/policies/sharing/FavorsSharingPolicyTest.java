package org.ciranda.internal.policies.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.assertj.core.data.Offset;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.Ledger;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.policy.SharingPolicy.Tab;
import org.ciranda.task.policy.Standing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FavorsSharingPolicyTest {
    private static final Id HOME = Id.random(new SplittableRandom(1));
    private static final Id B = Id.random(new SplittableRandom(2));
    private static final Id C = Id.random(new SplittableRandom(3));
    private static final Offset<Double> ROUNDING = within(1e-9);

    /** The worked example of Santos (2005). */
    private static final double[] AT_HOME = {10, 15, 15, 10, 10};

    private static final double[] AT_B = {25, 15, 20};
    private static final double[] AT_C = {5, 12, 5, 10};

    private final Ledger ledger = new Sums();

    @ParameterizedTest
    @CsvSource({"favors:time, 60, 32", "favors:relative, 36, 48", "favors:history, 36, 48", "favors, 36, 48"})
    void creditsThePublishedExample(String policy, double toB, double toC) {
        keepExample(policy);

        assertThat(ledger.standing(B).received()).isCloseTo(toB, ROUNDING);
        assertThat(ledger.standing(C).received()).isCloseTo(toC, ROUNDING);
        assertThat(ledger.standing(B).power()).isCloseTo(0.6, ROUNDING);
        assertThat(ledger.standing(C).power()).isCloseTo(1.5, ROUNDING);
    }

    @ParameterizedTest
    @CsvSource({"favors:time", "favors:relative", "favors:history"})
    void providersCountTheTimeThatTheyGave(String policy) {
        Ledger ofB = new Sums();
        Ledger ofC = new Sums();
        DoubleStream.of(AT_B).forEach(seconds -> named(policy).gave(HOME, seconds, ofB));
        DoubleStream.of(AT_C).forEach(seconds -> named(policy).gave(HOME, seconds, ofC));

        assertThat(ofB.standing(HOME).given()).isEqualTo(60);
        assertThat(ofC.standing(HOME).given()).isEqualTo(32);
    }

    @ParameterizedTest
    @CsvSource({"favors:relative, 10", "favors:history, 6", "favors, 6"})
    void withNoTaskAtHomeOnlyHistoryKnowsThePower(String policy, double credit) {
        keepExample(policy);
        Tab tab = named(policy).tab(HOME, ledger);
        run(tab, B, 10);
        tab.settle(true);

        assertThat(ledger.standing(B).received()).isCloseTo(36 + credit, ROUNDING);
        assertThat(ledger.standing(B).power()).isCloseTo(0.6, ROUNDING);
    }

    /** Three tasks at a power of 0.6 and one at 1 average 0.7. */
    @ParameterizedTest
    @CsvSource({"favors:relative, 10", "favors:history, 7"})
    void historyWeighsJobsByTheirTasks(String policy, double credit) {
        keepExample(policy);
        Tab tab = named(policy).tab(HOME, ledger);
        run(tab, HOME, 10);
        run(tab, B, 10);
        tab.settle(true);

        assertThat(ledger.standing(B).received()).isCloseTo(36 + credit, ROUNDING);
    }

    @Test
    void aFreeSlotGoesToOurOwnSiteThenToTheOneOwedMostThenToTheOldestJob() {
        SharingPolicy favors = named("favors");
        assertThat(favors.choose(HOME, List.of(B, C), ledger)).isEqualTo(B);

        keepExample("favors");
        assertThat(favors.choose(HOME, List.of(B, C), ledger)).isEqualTo(C);
        assertThat(favors.choose(HOME, List.of(B, C, HOME), ledger)).isEqualTo(HOME);
        assertThat(named("fifo").choose(HOME, List.of(B, C, HOME), ledger)).isEqualTo(B);
    }

    @ParameterizedTest
    @CsvSource({"favors:time;history, one accounting", "favors:perfect, 'It has: time, relative, history'"})
    void refusesAnAccountingThatItDoesNotHave(String policy, String message) {
        assertThatIllegalArgumentException().isThrownBy(() -> named(policy)).withMessageContaining(message);
    }

    /** The providers answer first, so that what they are credited on the way has to be corrected. */
    private void keepExample(String policy) {
        Tab tab = named(policy).tab(HOME, ledger);
        run(tab, B, AT_B);
        run(tab, C, AT_C);
        run(tab, HOME, AT_HOME);
        tab.settle(true);
    }

    private static void run(Tab tab, Id site, double... times) {
        for (double seconds : times) {
            tab.ran(site, seconds, 1);
            tab.settle(false);
        }
    }

    private static SharingPolicy named(String name) {
        return new Policies(List.of()).named(SharingPolicy.class, name);
    }

    /** Adds up what it is told. */
    private static final class Sums implements Ledger {
        private final Map<Id, Double> received = new HashMap<>();
        private final Map<Id, Double> given = new HashMap<>();
        private final Map<Id, Double> powers = new HashMap<>();
        private final Map<Id, Double> weights = new HashMap<>();

        @Override
        public Standing standing(Id site) {
            double in = received.getOrDefault(site, 0.0);
            double out = given.getOrDefault(site, 0.0);
            double tasks = weights.getOrDefault(site, 0.0);
            return new Standing(
                    false, false, 0, 0, in - out, in, out, tasks == 0 ? 1 : powers.get(site) / tasks, tasks);
        }

        @Override
        public void credit(Id site, double seconds) {
            received.merge(site, seconds, Double::sum);
        }

        @Override
        public void debit(Id site, double seconds) {
            given.merge(site, seconds, Double::sum);
        }

        @Override
        public void learn(Id site, double power, double tasks) {
            powers.merge(site, power * tasks, Double::sum);
            weights.merge(site, tasks, Double::sum);
        }
    }
}
