package org.ciranda.sim.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import org.ciranda.sim.experiments.Exchange.Size;
import org.ciranda.sim.experiments.Exchange.Trade;
import org.junit.jupiter.api.Test;

class ExchangeTest {
    @Test
    void whatIsConsumedIsWhatWasDonatedLessWhatWasPreempted() {
        Community fifth = Community.PUBLISHED.get(4);
        Collection<Trade> trades =
                new Exchange(fifth, new Size(3, 0.08, 4), Perfect.NAME, 1).run().values();
        double consumed = trades.stream().mapToDouble(Trade::consumed).sum();
        double donated = trades.stream().mapToDouble(Trade::donated).sum();

        assertThat(consumed / donated).isStrictlyBetween(0.75, 1.0);
    }
}
