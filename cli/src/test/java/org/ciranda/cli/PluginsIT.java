package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The policy in the docs, built as they say. */
class PluginsIT {
    @AutoClose
    private final Shell shell = new Shell();

    PluginsIT() throws Exception {}

    @Test
    void thePolicyInTheDocsRunsOnRealNodes() throws Exception {
        String page = Files.readString(Shell.CHECKOUT.resolve("docs/guides/extend.md"));
        shell.write("Choices.java", block(page, "java"));
        shell.environment.put(
                "PATH",
                String.join(
                        File.pathSeparator,
                        Shell.CHECKOUT.toString(),
                        System.getProperty("java.home") + "/bin",
                        System.getenv("PATH")));
        shell.start("sh", "-ec", block(page, "sh")).succeeds();
        Path graph = shell.write("tiny.max", "p max 2 1\nn 1 s\nn 2 t\na 1 2 5\n");

        assertThat(block(page, "java").lines().count()).isLessThan(40);
        assertThat(shell.ciranda("policies").succeeds().out()).contains("choices", "the least busy of a few");
        shell.ciranda("max-flow", "--policy", "choices", graph).succeeds();
        shell.grid(1);
        assertThat(shell.ciranda("max-flow", "--json", "--policy", "choices:draws=3", graph)
                        .succeeds()
                        .json()
                        .get("done")
                        .asInt())
                .isEqualTo(3);
        assertThat(shell.ciranda("max-flow", "--policy", "choices:draw=3", graph)
                        .failsWith(2))
                .contains("no parameter \"draw\"", "draws");
    }

    private static String block(String page, String language) {
        Matcher block = Pattern.compile("(?s)```" + language + "\n(.*?)```").matcher(page);
        assertThat(block.find()).isTrue();
        return block.group(1);
    }
}
