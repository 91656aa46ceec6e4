package org.ciranda.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ciranda.internal.protocol.Limits;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputCaptureTest {
    private final OutputCapture capture = new OutputCapture();

    @ParameterizedTest
    @ValueSource(ints = {1, 1_000, 40_000, 1_000_000})
    void aLongOneKeepsItsStartAndItsEnd(int step) {
        String text = IntStream.range(0, 50_000).mapToObj(n -> n + " ").collect(Collectors.joining());
        for (int from = 0; from < text.length(); from += step) {
            byte[] bytes =
                    text.substring(from, Math.min(text.length(), from + step)).getBytes(UTF_8);
            capture.write(bytes, 0, bytes.length);
        }

        int half = Limits.PRINTED_BYTES / 2;
        assertThat(capture.take())
                .isEqualTo(text.substring(0, half) + "\n[" + (text.length() - 2 * half) + " bytes are left out]\n"
                        + text.substring(text.length() - half));
        assertThat(capture.take()).isEmpty();
    }
}
