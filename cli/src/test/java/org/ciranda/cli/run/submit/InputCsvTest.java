package org.ciranda.cli.run.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.cli.run.Inputs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputCsvTest {
    private final List<String> doubts = new ArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "city,rate\nSão Paulo,\"0,5\"\nRio,\n",
                "\uFEFFcity;rate\r\nSão Paulo;0,5\r\nRio;\r\n",
                "city\trate\nSão Paulo\t0,5\nRio\t",
                "sep=;\ncity;rate;\n;;\nSão Paulo;0,5;\n\nRio;;\n",
                "My sweep,\n\ncity,rate\nSão Paulo,\"0,5\"\ncity,rate\nRio,\n",
                "city, rate\nSão Paulo , \"0,5\"\n Rio, \n",
            })
    void readsAFileHoweverItWasSaved(String text) throws IOException {
        Inputs expected =
                new Inputs(List.of("city", "rate"), true, List.of(List.of("São Paulo", "0,5"), List.of("Rio", "")));

        assertThat(read(text, "RATE")).isEqualTo(expected);
        assertThat(read(text)).isEqualTo(expected);
    }

    @Test
    void oneColumnMayHaveDecimalCommas() throws IOException {
        assertThat(read("rate\r\n0,1\r\n0,5\r\n", "rate").rows()).containsExactly(List.of("0,1"), List.of("0,5"));
        assertThat(read("rate\r\n0,1\r\n0,5\r\n").columns()).containsExactly("rate");
        assertThat(read("a,b\n0,1\n0,5\n").columns()).containsExactly("a", "b");
    }

    @Test
    void keepsSpacesQuotesAndLineBreaksInValues() throws IOException {
        assertThat(read("text\n a \n\"b\n\"\"c\"\"\"\nx;y\n", "text").rows())
                .containsExactly(List.of(" a "), List.of("b\n\"c\""), List.of("x;y"));
    }

    @Test
    void namesTheLineThatItCannotRead() throws IOException {
        assertRefused("a,b\n1,2\n3,4,5\n", "line 3: it has more values");
        assertRefused("a,b\n1,2\nTotal\n", "line 3: it has fewer values");
        assertRefused("1,2\n3,4\n", "line 1: expected a header");
        assertRefused("a,b\n", "no row below");
        assertRefused("a,b\n1,\"2\n3,4\n", "quote");
        Path latin = Files.writeString(folder.resolve("latin.csv"), "city\nSão Paulo\n", ISO_8859_1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> InputCsv.read(latin, List.of(), doubts::add))
                .withMessageContaining("line 2: it is not in UTF-8");
    }

    @Test
    void pointsOutWhatMayBeUnitsOrTotals() throws IOException {
        read("city,rate\nRio,1\nRecife,2\nNatal,3\n", "rate");
        assertThat(doubts).isEmpty();

        read("city,rate\n,m/s\nRio,1\nRecife,2\nTotal,3\n", "rate");
        assertThat(doubts)
                .satisfiesExactly(
                        first -> assertThat(first).contains("units"),
                        last -> assertThat(last).contains("totals"));
    }

    private void assertRefused(String text, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> read(text, "a")).withMessageContaining(cause);
    }

    private Inputs read(String text, String... names) throws IOException {
        return InputCsv.read(Files.writeString(folder.resolve("sweep.csv"), text), List.of(names), doubts::add);
    }
}
