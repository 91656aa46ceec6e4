package org.ciranda.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DeterminismTest {
    @Test
    void oneSeedGivesOneTraceAlsoInAnotherJvm() throws Exception {
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Story.class.getName())
                .start();
        long trace = Story.trace(7);

        assertThat(Story.trace(7)).isEqualTo(trace);
        assertThat(Story.trace(8)).isNotEqualTo(trace);
        assertThat(new String(other.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(Long.toString(trace));
    }

    static final class Story {
        public static void main(String[] args) {
            System.out.println(trace(7));
        }

        static long trace(long seed) {
            SimGrid grid = new SimGrid(seed).settled(30);
            SimJob durable =
                    grid.job(SimTask.bag(600, ofMillis(500))).code(50_000).submit(grid.client("laptop"));
            SimJob local = grid.job(SimTask.bag(300, ofMillis(200)))
                    .allocation("lwsr")
                    .repeatable(false)
                    .submit(grid.start("newcomer"));
            grid.run(ofSeconds(2));
            durable.keeper().powerOff();
            grid.network().partition(Set.of("n1", "n2", "n3"));
            grid.run(ofSeconds(20));
            grid.network().heal();
            durable.await().verify();
            local.await().verify();
            grid.run(ofSeconds(30));
            return grid.simulation().trace();
        }

        private Story() {}
    }
}
