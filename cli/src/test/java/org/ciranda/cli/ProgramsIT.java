package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Users' programs, outside the checkout, on the class path that {@code ciranda classpath} prints. */
class ProgramsIT {
    private static final String AREAS = """
            import java.io.Serializable;
            import java.nio.file.Path;
            import java.util.List;
            import org.ciranda.*;

            public class Main {
                record Box(int width, int height) implements Serializable {}
                record Area(int value) implements Serializable {}

                public static void main(String[] arguments) {
                    try (Grid grid = Grid.connect(Invite.read(Path.of(arguments[0])))) {
                        List<Box> boxes = List.of(new Box(2, 3), new Box(4, 5));
                        System.out.println(grid.map(boxes, box -> new Area(box.width() * box.height())).await());
                    }
                }
            }
            """;

    /** From the 20th on, each task leaves a mark and waits at a gate: the test decides how long mid-job lasts. */
    private static final String GATED = """
            import java.io.File;
            import java.nio.file.Path;
            import java.util.stream.IntStream;
            import org.ciranda.*;

            public class Gated {
                public static void main(String[] arguments) {
                    File folder = new File("").getAbsoluteFile();
                    try (Grid grid = Grid.connect(Invite.read(Path.of(arguments[0])))) {
                        Job<Integer> job = grid.job("gated").detached().map(IntStream.range(0, 100).boxed().toList(), n -> {
                            while (n >= 20 && !new File(folder, "open").exists()) {
                                new File(folder, "waiting-" + ProcessHandle.current().pid()).createNewFile();
                                Thread.sleep(20);
                            }
                            return n * n;
                        });
                        System.out.println(job.id());
                    }
                }
            }
            """;

    @AutoClose
    private final Shell shell = new Shell();

    private String library;

    ProgramsIT() throws Exception {}

    @BeforeEach
    void findTheLibrary() throws Exception {
        library = shell.ciranda("classpath").succeeds().out().strip();
    }

    @Test
    void theReadmesExampleRuns() throws Exception {
        shell.write("Squares.java", firstJavaIn("README.md"));

        assertThat(shell.jdk("java", "-cp", library, "Squares.java").succeeds().out())
                .isEqualToIgnoringNewLines("[1, 4, 9]");
        assertThat(library).doesNotContain("picocli", "jdbc", "flatlaf", "samples");
    }

    @Test
    void theHistorysOneLineRecordsAJob() throws Exception {
        shell.write("Recorded.java", """
                import java.nio.file.Path;
                import java.util.List;
                import org.ciranda.Grid;
                import org.ciranda.history.History;

                public class Recorded {
                    public static void main(String[] arguments) {
                        try (Grid grid = %s.start()) {
                            grid.map(List.of(1, 2, 3), n -> n).await();
                        }
                        System.out.print(History.open(Path.of("history.db")).jobs(1).get(0).done());
                    }
                }
                """.formatted(firstJavaIn("docs/guides/history-and-monitor.md")));

        Child program = shell.jdk("java", "-cp", Shell.CHECKOUT.resolve("cli/target/lib/*"), "Recorded.java");

        assertThat(program.succeeds().out()).isEqualTo("3");
    }

    @Test
    void nodesRunCodeThatTheyHaveNeverSeenAndTwoOfFiveMayBeKilled() throws Exception {
        List<Child> nodes = shell.grid(5);
        shell.ciranda("invite", "--out", "lab.invite").succeeds();
        shell.write("Main.java", AREAS);
        shell.jdk("javac", "-cp", library, "-d", "classes", "Main.java").succeeds();

        Child compiled = shell.jdk("java", "-cp", library + File.pathSeparator + "classes", "Main", "lab.invite");
        Child source = shell.jdk("java", "-cp", library, "Main.java", "lab.invite");

        assertThat(compiled.succeeds().out()).isEqualToIgnoringNewLines("[Area[value=6], Area[value=20]]");
        assertThat(source.succeeds().out()).isEqualTo(compiled.out());
        killTwoInMidJob(nodes);
    }

    private void killTwoInMidJob(List<Child> nodes) throws Exception {
        shell.write("Gated.java", GATED);
        String job = shell.jdk("java", "-cp", library, "Gated.java", "lab.invite")
                .succeeds()
                .out()
                .strip();
        Child attached = shell.ciranda("attach", job, "--json");
        String keeper = shell.ciranda("status", job, "--json")
                .succeeds()
                .json()
                .get("keeper")
                .asText();
        assertThat(keeper).hasSize(40);
        for (Child victim : nodes.stream()
                .filter(node -> !node.out().contains(keeper))
                .limit(2)
                .toList()) {
            victim.until("a task to run", () -> isRunningATask(victim));
            victim.destroy();
        }
        shell.write("open", "");

        JsonNode result = attached.succeeds().json();
        assertThat(result.get("results"))
                .map(JsonNode::asInt)
                .isEqualTo(IntStream.range(0, 100).mapToObj(n -> n * n).toList());
        assertThat(result.findValues("ran").stream().mapToInt(JsonNode::asInt).sum())
                .isEqualTo(100);
    }

    private boolean isRunningATask(Child node) {
        return node.process().descendants().anyMatch(this::hasMarked)
                || hasMarked(node.process().toHandle());
    }

    private boolean hasMarked(ProcessHandle process) {
        return Files.exists(shell.folder.resolve("waiting-" + process.pid()));
    }

    private static String firstJavaIn(String page) throws Exception {
        return Pattern.compile("```java\n(.*?)\n```", Pattern.DOTALL)
                .matcher(Files.readString(Shell.CHECKOUT.resolve(page)))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
