package org.ciranda.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.policy.Sample.Program;
import org.ciranda.task.policy.Sample.Share;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTraceTest {
    @Test
    void readsWhatItWroteWhateverAProgramIsCalled() throws IOException {
        Sample odd =
                new Sample(Duration.ofSeconds(1), List.of(new Program("g++ =é/%\n", new Share(0.125, 1))), Share.NONE);
        Sample gap = new Sample(Duration.ofSeconds(60), List.of(), Share.NONE);

        UsageTrace trace = read(String.join(
                "\n",
                UsageTrace.heading(UsageTrace.Origin.GENERATED),
                UsageTrace.line(1, odd),
                UsageTrace.line(61, gap)));

        assertThat(trace).isEqualTo(new UsageTrace("t", UsageTrace.Origin.GENERATED, List.of(odd, gap)));
    }

    @Test
    void readsAFileAsAnEditorSavesIt() throws IOException {
        assertThat(read("\uFEFF# Monday\r\n\r\nCiranda-Trace 1 Recorded \r\n1\tg++=50.0/1 \r\n\r\n"))
                .isEqualTo(read("ciranda-trace 1 recorded\n1 g%2B%2B=50/1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            second,cpu                            | line 1: this is no trace
            ciranda-trace 2 anything              | line 1: format version 2 needs a newer Ciranda
            ciranda-trace 1                       | line 1: it must end in recorded or generated
            ciranda-trace 1 recorded              | t has no samples
            ciranda-trace 1 recorded;xz=1/1       | line 2: it does not begin with a number
            ciranda-trace 1 recorded;2;2          | line 3: second 2 is not after second 2
            ciranda-trace 1 recorded;1 xz=1,5/1   | line 2: "xz=1,5/1" is not PROGRAM=CPU/MEMORY
            ciranda-trace 1 recorded;1 xz=101/1   | line 2: xz=101/1 is more than the whole machine
            ciranda-trace 1 recorded;700000       | line 2: a trace may last a week at most
            """)
    void saysWhatIsWrongAndWhere(String lines, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(lines.replace(';', '\n')))
                .withMessageContaining(message);
    }

    private static UsageTrace read(String text) throws IOException {
        return UsageTrace.read("t", new ByteArrayInputStream(text.getBytes(UTF_8)));
    }
}
