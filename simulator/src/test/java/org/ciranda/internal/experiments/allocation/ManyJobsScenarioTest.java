package org.ciranda.internal.experiments.allocation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ManyJobsScenarioTest {
    @Test
    void jobsThatShareARingEndSoonAfterTheBound() {
        ManyJobsScenario.Result run = new ManyJobsScenario(300, 10, 5).run(1);

        double bound = run.efficiency() * run.makespan();
        assertThat(run.makespan()).as("the longest task takes 9 s").isLessThan(bound + 9 + 1);
    }
}
