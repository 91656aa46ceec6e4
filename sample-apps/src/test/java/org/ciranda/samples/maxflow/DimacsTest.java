package org.ciranda.samples.maxflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.ciranda.samples.BadInputException;
import org.ciranda.samples.SampleTestSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DimacsTest {
    @TempDir
    Path folder;

    @Test
    void publishedInstancesGiveTheirValues() throws IOException {
        List<String> lines = Files.readAllLines(SampleTestSupport.data("dimacs/expected.tsv"));
        assertThat(lines).hasSizeGreaterThan(1);
        for (String line : lines.subList(1, lines.size())) {
            List<String> cells = Splitter.on('\t').splitToList(line);
            assertThat(FileFlow.questions(SampleTestSupport.data("dimacs/" + cells.get(0))))
                    .extracting(question -> question.solve().flow())
                    .as(cells.get(0))
                    .containsOnly(Long.valueOf(cells.get(3)))
                    .hasSize(3);
        }
    }

    @Test
    void aLooselyTypedFileIsSolvedOnAnotherNode() throws Exception {
        Path file =
                write("\uFEFFc two ways\r/\r/P MAX 3 3\r/a 1\t2  5000000000/a 1 2 1/ a 2 3 9000000000 /n 3 T/n 1 s");
        FileFlow.Question question =
                SampleTestSupport.shipped(FileFlow.questions(file).get(0), FileFlow.Question.class);
        assertThat(question.solve().flow()).isEqualTo(5_000_000_001L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                               | line 1: expected 'p max VERTICES ARCS' first
            c hello/a 1 2 3                  | line 2: expected 'p max VERTICES ARCS' first
            p min 2 1                        | line 1: expected 'p max VERTICES ARCS'
            p max 4000000000 1               | line 1: the number of vertices must be a whole number from 2 to 10000000
            p max 2 4000000000               | line 1: the number of arcs must be
            p max 2 1/p max 2 1              | line 2: a second 'p' line
            p max 2 1/x 1                    | line 2: a line must start with c, p, n or a, not 'x'
            p max 2 1/a 1 3 1                | line 2: a vertex must be a whole number from 1 to 2, not '3'
            p max 2 1/a 1 2 -1               | line 2: a capacity must be
            p max 2 1/a 1 2 1.5              | line 2: a capacity must be
            p max 2 1/a 1 2                  | line 2: expected 'a FROM TO CAPACITY'
            p max 2 1/a 1 2 1/a 1 2 1        | line 3: more arcs than the 1
            p max 2 2/n 1 s/n 2 t/a 1 2 1    | line 4: the file ends after 1 of its 2 arcs
            p max 2 0/n 1 s                  | line 2: the file ends with no sink
            p max 2 0/n 1 s/n 2 s            | line 3: a second source
            p max 2 0/n 1 s/n 1 t            | line 3: the source and the sink are the same vertex
            p max 2 2/n 1 s/n 2 t/a 1 2 9223372036854775807/a 1 2 1 | add up to more than 2^63 - 1
            """)
    void aMalformedFileGetsItsLineAndCause(String text, String message) throws IOException {
        Path file = write(text);
        assertThatThrownBy(() -> Dimacs.read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(message);
    }

    @Test
    void aMissingFileIsNamed() {
        assertThatThrownBy(() -> Dimacs.read(folder.resolve("none.max")))
                .hasMessageEndingWith("none.max: no such file");
    }

    private Path write(String linesBetweenSlashes) throws IOException {
        return Files.writeString(folder.resolve("network.max"), linesBetweenSlashes.replace('/', '\n'));
    }
}
