package org.ciranda.internal.experiments.faults;

import static org.assertj.core.api.Assertions.assertThat;

import org.ciranda.sim.experiments.Experiment;
import org.ciranda.sim.experiments.Findings;
import org.ciranda.sim.experiments.Setup;
import org.junit.jupiter.api.Test;

class FaultsTest {
    @Test
    void everyPromiseHoldsThroughAFewHundredStorms() {
        Findings findings = new Findings();

        Experiment.named("faults").run(Setup.of(1, 300), findings);

        assertThat(findings.passed()).as(findings.text()).isTrue();
    }

    @Test
    void aSeedReplays() {
        assertThat(FaultScenario.play(121)).isEqualTo(FaultScenario.play(121));
    }
}
