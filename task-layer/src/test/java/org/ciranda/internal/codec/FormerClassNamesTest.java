package org.ciranda.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.ciranda.comm.Bytes;
import org.junit.jupiter.api.Test;

class FormerClassNamesTest {
    private static final String FORMER_FUNCTION = "org.ciranda.task.code.Work";

    private record Other(int number) implements Serializable {}

    private final ValueCodec codec = new ValueCodec(getClass().getClassLoader(), List.of(), FolderValues.inTarget());

    @Test
    void aFunctionThatWasStoredUnderItsFormerNameRuns() throws Exception {
        JobFunction function = new JobFunction(input -> input + "!", List.of(), (a, b) -> true, "org.example");

        JobFunction read = (JobFunction) codec.decode(storedAs(FORMER_FUNCTION, function));

        assertThat(read.body().apply("hello")).isEqualTo("hello!");
        assertThat(read.origin()).isEqualTo("org.example");
    }

    @Test
    void anExceptionThatWasStoredUnderItsFormerNameIsRead() throws IOException {
        StandInException thrown = new StandInException(new IllegalStateException("broken"));

        assertThat((Throwable) codec.decode(storedAs("org.ciranda.task.code.StandInException", thrown)))
                .isInstanceOf(StandInException.class)
                .hasMessage("java.lang.IllegalStateException: broken");
    }

    @Test
    void aFormerNameWithOtherFieldsIsRefused() {
        assertThatIOException()
                .isThrownBy(() -> codec.decode(storedAs(FORMER_FUNCTION, new Other(1))))
                .withMessageContaining("its fields are not those of");
    }

    @Test
    void anyOtherMissingClassIsNamed() {
        assertThatIOException()
                .isThrownBy(() -> codec.decode(storedAs("org.example.Gone", new Other(1))))
                .withMessage("the class org.example.Gone is missing");
    }

    /** Serializes a value, and replaces its class's name in the stream. */
    private Bytes storedAs(String name, Object value) throws IOException {
        String stream = new String(codec.encode(value, 1 << 20).array(), ISO_8859_1);
        String current = withLength(value.getClass().getName());
        assertThat(stream).contains(current);
        return Bytes.wrap(stream.replace(current, withLength(name)).getBytes(ISO_8859_1));
    }

    private static String withLength(String name) {
        return "\0" + (char) name.length() + name;
    }
}
