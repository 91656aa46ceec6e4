package org.ciranda.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A program that has its own, older versions of the libraries that Ciranda uses. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OwnLibrariesIT {
    private static final Path OLD = Shell.CHECKOUT.resolve("cli/target/old-libraries");
    private static final List<Path> GUAVA_AND_NETTY =
            old("guava", "netty-common", "netty-buffer", "netty-resolver", "netty-transport");
    private static final List<Path> SLF4J_API = old("slf4j-api");
    private static final List<Path> BACK_END = old("slf4j-simple");
    private static final List<String> EXPECTED = List.of("home: 20 4.1", "grid: [20 4.1]", "new properties: []");

    private static final String PROGRAM = """
            import io.netty.util.Version;
            import io.netty.util.internal.logging.InternalLoggerFactory;
            import java.nio.file.Path;
            import java.util.*;
            import org.ciranda.*;

            public class Program {
                static String versions() {
                    // Guava 21 removed this method.
                    String guava = com.google.common.base.Objects.toStringHelper("20").toString().substring(0, 2);
                    return guava + " " + Version.identify().get("netty-common").artifactVersion().substring(0, 3);
                }

                public static void main(String[] arguments) {
                    var logs = io.netty.util.internal.logging.JdkLoggerFactory.INSTANCE;
                    InternalLoggerFactory.setDefaultFactory(logs);
                    System.out.println("home: " + versions());
                    Set<String> before = System.getProperties().stringPropertyNames();
                    try (Grid grid = Grid.builder().home(Path.of(arguments[0])).peer(arguments[1]).connect()) {
                        System.out.println("grid: " + grid.map(List.of(1), n -> versions()).await());
                    }
                    System.out.println("new properties: " + System.getProperties().stringPropertyNames().stream()
                            .filter(name -> !before.contains(name) && name.matches(".*(netty|slf4j).*")).toList());
                    System.exit(InternalLoggerFactory.getDefaultFactory() == logs ? 0 : 1);
                }
            }
            """;

    @AutoClose
    private final Shell shell = new Shell();

    private List<Path> library;
    private String address;

    OwnLibrariesIT() throws Exception {}

    @BeforeAll
    void startNodeAndCompile() throws Exception {
        address = shell.grid(1).get(0).json().get("address").asText();
        library = Splitter.on(File.pathSeparator)
                .splitToStream(shell.ciranda("classpath").succeeds().out().strip())
                .map(Path::of)
                .toList();
        Path source = shell.write("Program.java", PROGRAM);
        shell.jdk("javac", "-cp", classPath(List.of(GUAVA_AND_NETTY, library)), "-d", "classes", source)
                .succeeds();
    }

    @Test
    void withItsJarsFirstCirandaLogsThroughItsSlf4j17() throws Exception {
        assertThat(run(List.of(GUAVA_AND_NETTY, SLF4J_API, BACK_END, library)).err())
                .contains("DEBUG org.ciranda.")
                .doesNotContain("SLF4J:", "SLF4J(", "hardware address");
    }

    /** As Maven has it: there is one slf4j-api, the program's. */
    @Test
    void withItsJarsLastCirandaLogsThroughItsSlf4j17() throws Exception {
        List<Path> withoutApi = library.stream()
                .filter(jar -> !jar.getFileName().toString().startsWith("slf4j-api"))
                .toList();

        assertThat(run(List.of(withoutApi, GUAVA_AND_NETTY, SLF4J_API, BACK_END))
                        .err())
                .contains("DEBUG org.ciranda.")
                .doesNotContain("SLF4J:", "SLF4J(", "hardware address");
    }

    @Test
    void withNoBackEndNeitherVersionOfSlf4jPrintsAWarning() throws Exception {
        assertThat(run(List.of(library, GUAVA_AND_NETTY)).err()).isEmpty();
        assertThat(run(List.of(SLF4J_API, library, GUAVA_AND_NETTY)).err()).isEmpty();
    }

    @Test
    void aBackEndThatSlf4jCannotUseIsNotDroppedSilently() throws Exception {
        assertThat(run(List.of(library, GUAVA_AND_NETTY, SLF4J_API, BACK_END)).err())
                .contains("Ignoring binding found at");
    }

    @Test
    void besidesSlf4jAndJSpecifyTheLibrarysJarsHoldOnlyCirandasClasses() throws IOException {
        Map<Boolean, List<Path>> byBeingOurs = library.stream()
                .collect(Collectors.partitioningBy(
                        jar -> jar.getFileName().toString().startsWith("ciranda-")));

        assertThat(byBeingOurs.get(false))
                .map(jar -> jar.getFileName().toString().replaceFirst("-\\d.*", ""))
                .containsExactlyInAnyOrder("slf4j-api", "jspecify");
        for (Path jar : byBeingOurs.get(true)) {
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                        .as("%s", jar)
                        .allMatch(name -> name.matches("org/ciranda/.*|META-INF/.*(?<!\\.class)"));
            }
        }
    }

    private Child run(List<List<Path>> jars) throws Exception {
        Child program = shell.jdk(
                        "java",
                        "-Dorg.slf4j.simpleLogger.log.org.ciranda=debug",
                        // A Netty that reads this warns about it.
                        "-Dio.netty.processId=none",
                        // From Java 24 on, the JVM would warn about the program's own Netty.
                        "-Dio.netty.noUnsafe=true",
                        "-cp",
                        classPath(jars) + File.pathSeparator + "classes",
                        "Program",
                        shell.home,
                        address)
                .succeeds();
        assertThat(program.out().lines()).isEqualTo(EXPECTED);
        assertThat(program.err()).doesNotContain("processId: none");
        return program;
    }

    private static String classPath(List<List<Path>> jars) {
        return jars.stream().flatMap(List::stream).map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    private static List<Path> old(String... artifacts) {
        return Stream.of(artifacts).map(name -> OLD.resolve(name + ".jar")).toList();
    }
}
