package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Programs that follow the docs of the {@linkplain Released release} compile against today's jars, and work. */
class ReleasedExamplesIT {
    private static final Path DISTRIBUTION = Shell.CHECKOUT.resolve("cli/target");

    @AutoClose
    private final Shell shell = new Shell();

    ReleasedExamplesIT() throws Exception {}

    @Test
    void everyExampleCompilesAndPrintsWhatItDid() throws Exception {
        Path distribution = installExamples();
        Path ciranda = distribution.resolve("bin/ciranda");
        Child init = shell.start("sh", ciranda, "init", "--home", "ciranda-home", "--site", "lab");
        shell.start("sh", ciranda, "init", "--home", "pipes-home", "--transport", "pipes", "--overlay", "everyone")
                .succeeds();
        init.succeeds();
        Files.copy(shell.folder.resolve("ciranda-home/site.invite"), shell.folder.resolve("lab.invite"));
        // One example looks up the machine's name, which must not ask a name server.
        String host = shell.start("uname", "-n").succeeds().out().strip();
        Path hosts = shell.write("hosts", "127.0.0.1 " + host + " localhost\n");

        String output = shell.start(
                        "sh",
                        "-c",
                        "exec \"$JAVA_HOME/bin/java\" $JAVA_OPTS -Djdk.net.hosts.file=\"$1\" -cp \"$0/lib/*\" RunAll $2",
                        distribution,
                        hosts,
                        "Squares ApiPage PluginsPage SimulatorPage HistoryPage MonitorPage MaxFlowPage WorkersPage"
                                + " VerificationPage PoliciesPage OperatingPage TransportsPage")
                .succeeds()
                .out();

        assertThat(printedBy("Squares", output)).containsExactly("[1, 4, 9]");
        assertThat(printedBy("ApiPage", output))
                .anyMatch(line -> line.startsWith("NodeJoined["))
                .containsSubsequence(
                        "slots 4 at lab",
                        "sums [499500, 1499500]",
                        "host " + host + ", nine 9",
                        "answer 42, both ab",
                        "attached a",
                        "task 1",
                        "task 2",
                        "hello");
        assertThat(printedBy("PluginsPage", output))
                .containsOnly(
                        "[-1, -2]",
                        "roomiest: copies true, at most once false, repeatable true, retries 2, priority 4,"
                                + " epsilon 0.01, twice",
                        "roomiest: done at local, slots 2, labels [big], megahertz 2400, java true, id true",
                        "twice: accepted from local, slots 2, epsilon 0.01, blacklisted false",
                        "debts: a task of cost 2.5 ran at home",
                        "[8]",
                        "shy: asked");
        assertThat(printedBy("SimulatorPage", output))
                .singleElement()
                .asString()
                .matches("PT.+S, 2\\d\\d starts");
        assertThat(printedBy("HistoryPage", output)).containsExactly("recorded finished 3");
        assertThat(printedBy("MonitorPage", output)).singleElement().asString().contains("display");
        assertThat(ImageIO.read(shell.folder.resolve("job.png").toFile())).isNotNull();
        assertThat(printedBy("MaxFlowPage", output)).containsExactly("[3, 3, [1], [1]]");
        assertThat(printedBy("WorkersPage", output)).containsExactly("Search[steps=3]");
        assertThat(printedBy("VerificationPage", output)).containsExactly("[2.0, 3.0]");
        assertThat(printedBy("PoliciesPage", output)).containsExactly("[2, 10]");
        assertThat(printedBy("OperatingPage", output)).containsExactly("3.0");
        assertThat(printedBy("TransportsPage", output)).containsExactly("[3, 6] from 2 nodes, piped true");
    }

    /** Makes a distribution that also has the examples' jar, as one who adds a transport would. */
    private Path installExamples() throws IOException {
        Path distribution = shell.folder.resolve("distribution");
        Released.copy(DISTRIBUTION.resolve("bin"), distribution.resolve("bin"), path -> path);
        Path lib = Files.createDirectory(distribution.resolve("lib"));
        List<Path> jars = list(DISTRIBUTION.resolve("lib"), ".jar");
        for (Path jar : jars) {
            Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
        }

        Path examples = Released.copy("examples", shell);
        // The one change to a listing: tests use loopback, and no fixed port.
        Path api = examples.resolve("ApiPage.java");
        assertThat(api).content().containsOnlyOnce("0.0.0.0:7500");
        Files.writeString(api, Files.readString(api).replace("0.0.0.0:7500", "127.0.0.1:0"));

        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8", "-cp"));
        arguments.add(jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        list(examples, ".java").forEach(source -> arguments.add(source.toString()));
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));
        assertThat(status).as("%s", errors.toString(StandardCharsets.UTF_8)).isZero();

        String[] pack = {"cf", lib.resolve("examples.jar").toString(), "-C", examples.toString(), "."};
        assertThat(java.util.spi.ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, pack))
                .isZero();
        return distribution;
    }

    private static List<Path> list(Path folder, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    private static List<String> printedBy(String example, String output) {
        return Pattern.compile("(?ms)^== " + example + "\n(.*?)(?=^== |\\z)")
                .matcher(output)
                .results()
                .flatMap(section -> section.group(1).lines())
                .toList();
    }
}
