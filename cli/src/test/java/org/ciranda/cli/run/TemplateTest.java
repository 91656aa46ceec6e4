package org.ciranda.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
    private static final Inputs TABLE =
            new Inputs(List.of("Rate", "input file"), true, List.of(List.of("-0.5", "data/a b.tar.gz")));

    @Test
    void fillsInColumnsPositionsAndPartsOfPaths() {
        assertThat(command(TABLE, "fit", "--rate={rate}", "{input file}", "{#}-{1}", "{2/}", "{2.}", "{2//}", "{2/.}"))
                .containsExactly(
                        "fit",
                        "--rate=-0.5",
                        "data/a b.tar.gz",
                        "7--0.5",
                        "a b.tar.gz",
                        "data/a b.tar",
                        "data",
                        "a b.tar");
    }

    @Test
    void appendsTheValuesOnlyIfThereIsNoPlaceholder() {
        assertThat(command(TABLE, "fit")).containsExactly("fit", "-0.5", "data/a b.tar.gz");
        assertThat(command(TABLE, "fit", "{}", "-v")).containsExactly("fit", "-0.5", "data/a b.tar.gz", "-v");
        assertThat(command(TABLE, "fit", "{#}")).containsExactly("fit", "7");
    }

    @Test
    void neverLooksInsideAValue() {
        assertThat(command(value("{} {#} $1 \\"), "echo", "<{}>")).containsExactly("echo", "<{} {#} $1 \\>");
        assertThat(new Template(List.of("true"), List.of("./{}.*"), value("a*")).outputs(1, List.of("a*")))
                .containsExactly("a\\*.*");
    }

    @Test
    void leavesOtherBracesAlone() {
        assertThat(command(TABLE, "awk", "{print $1}", "${HOME}", "{{rate}}", "a{3}", "{rate}"))
                .containsExactly("awk", "{print $1}", "${HOME}", "{rate}", "a{3}", "-0.5");
    }

    @Test
    void refusesWhatWouldGoWrongInEveryRow() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> command(TABLE, "fit", "{rat}"))
                .withMessageContaining("Rate, input file");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> command(TABLE, "fit", "x{}"))
                .withMessageContaining("{1}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> command(TABLE, "sort | uniq"))
                .withMessageContaining("sh -c");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Template(List.of("true"), List.of("../*"), TABLE))
                .withMessageContaining("scratch folder");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{input fle}", "{ rate }", "{rate:.2f}", "{3}", "{%}"})
    void refusesAMistypedPlaceholder(String word) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> command(TABLE, "fit", word))
                .withMessageContaining("{" + word + "}");
    }

    @Test
    void keepsCodeOutOfAShellsScript() {
        assertThat(command(value("São Paulo"), "bash", "-ec", "echo '{}'")).endsWith("echo 'São Paulo'");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> command(value("a b"), "sh", "-c", "rm -f {}"))
                .withMessageContaining("would split");
        assertThat(command(value("$(date)"), "sh", "-c", "echo \"$1\"", "sh", "{}"))
                .endsWith("$(date)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> command(value("$(date)"), "/bin/sh", "-c", "echo {}"))
                .withMessageContaining("as code");
    }

    private static Inputs value(String value) {
        return Inputs.combinations(List.of(List.of(value)));
    }

    private static List<String> command(Inputs inputs, String... words) {
        return new Template(List.of(words), List.of(), inputs)
                .command(7, inputs.rows().get(0));
    }
}
