package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SimulateIT {
    @AutoClose
    private final Shell shell = new Shell();

    SimulateIT() throws Exception {}

    @Test
    void mistakesAreRefusedBeforeAnythingRuns() throws Exception {
        shell.write("taken", "");

        assertThat(shell.ciranda("simulate", "rings").failsWith(2)).contains("no experiment \"rings\"", "allocation");
        assertThat(shell.ciranda("simulate", "ring", "--runs", 0).failsWith(2)).contains("from 1 to");
        assertThat(shell.ciranda("simulate", "ring", "--out", "taken").failsWith(2))
                .contains("a file is in the way");
    }
}
