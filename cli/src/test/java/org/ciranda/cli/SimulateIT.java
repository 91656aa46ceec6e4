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
        assertThat(shell.ciranda("simulate", "ring", "--trace", "taken").failsWith(2))
                .contains("Only the experiment bursts");
        assertThat(shell.ciranda("simulate", "bursts", "--trace", "taken").failsWith(2))
                .contains("taken has no samples");
        assertThat(shell.ciranda("record", "taken").failsWith(2)).contains("a file is in the way");
    }

    @Test
    void aRecordingCanBeRead() throws Exception {
        shell.ciranda("record", "mine", "--seconds", 2).succeeds();

        // Traces are read in their order, so this gets past the recording without the cost of a replay.
        assertThat(shell.ciranda("simulate", "bursts", "--trace", "mine", "--trace", "missing")
                        .failsWith(2))
                .contains("missing: no such file");
    }
}
