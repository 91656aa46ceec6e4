package org.ciranda.admin;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UsageMeterTest {
    @Test
    void itMeasuresThisMachine() {
        assertThat(new UsageMeter().sample().programs())
                .isNotEmpty()
                .allSatisfy(program -> assertThat(program.use().memory()).isBetween(0.0, 1.0));
    }
}
