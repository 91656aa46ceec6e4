package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The sample commands on users' files, with no grid. */
class FilesIT {
    @AutoClose
    private final Shell shell = new Shell();

    FilesIT() throws Exception {}

    @Test
    void maxFlowSolvesEachFileWithEachAlgorithm() throws Exception {
        shell.write("a.max", "p max 3 2\nn 1 s\nn 3 t\na 1 2 5\na 2 3 3\n");
        shell.write("b.max", "p max 2 2\nn 1 s\nn 2 t\na 1 2 5000000000\na 1 2 1\n");
        shell.write("bad.max", "p max 3 2\nn 1 s\nn 3 t\na 1 2 5\na 2 4 3\n");

        JsonNode result =
                shell.ciranda("max-flow", "a.max", "b.max", "--json").succeeds().json();

        assertThat(result.findValuesAsText("flow"))
                .containsExactly("3", "3", "3", "5000000001", "5000000001", "5000000001");
        assertThat(result.findValuesAsText("algorithm")).startsWith("edmonds-karp", "dinic", "preflow-push");
        assertThat(shell.ciranda("max-flow", "a.max", "bad.max").failsWith(2)).contains("bad.max, line 5", "vertex");
        assertThat(shell.ciranda("max-flow", "a.max", "--detach").failsWith(2)).contains("needs a grid");
    }

    @Test
    void airTrafficAccountsForEveryRowAndOverwritesNothing() throws Exception {
        shell.write("flights.csv", """
                departure,origin,destination
                2001-06-29T17:05,ORD,ATL
                2001-06-29T17:06,ORD,ATL
                2001-06-29T17:07,ORD,?\033[2J
                soon,ORD,ATL
                """);
        Object[] command = {"air-traffic", "--flights", "flights.csv", "--landings", 0, "--out", "out", "--json"};

        Child first = shell.ciranda(command).succeeds();

        assertThat(first.json().get("flights")).hasToString("""
                {"read":4,"used":2,"skipped":{"unknown airport":1,"unreadable departure time":1}}""");
        assertThat(first.json().findValuesAsText("demand")).containsExactly("2", "2", "2");
        assertThat(first.json().findValuesAsText("flow")).containsExactly("0", "0", "0");
        assertThat(first.err()).contains("only 3 tasks").doesNotContain("\033");

        shell.write("out/air-traffic.csv", "mine");
        Child second = shell.ciranda(command);
        assertThat(second.status()).isEqualTo(2);
        assertThat(second.err()).contains("--overwrite");
        assertThat(shell.folder.resolve("out/air-traffic.csv")).hasContent("mine");
    }
}
