package org.ciranda.cli;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.ciranda.admin.Home;

/**
 * The classes that a node and a command load, in an archive for the JVM's class data sharing. The tests start hundreds of
 * JVMs, and each starts in about half the time with it. A JVM with another class path ignores it.
 */
final class ClassDataArchive {
    private static final Path TARGET = Shell.CHECKOUT.resolve("cli/target");
    private static final Path FILE = TARGET.resolve("test-class-data.jsa");

    private ClassDataArchive() {}

    /** Makes the archive if the distribution is newer. Test JVMs that run side by side wait for the first. */
    static synchronized Path get() throws IOException {
        try (FileChannel lock = FileChannel.open(
                TARGET.resolve("test-class-data.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (FILE.toFile().lastModified()
                    <= TARGET.resolve("lib/jars.txt").toFile().lastModified()) {
                make();
            }
            return FILE;
        } catch (Exception e) {
            throw new IOException("Cannot make " + FILE, e);
        }
    }

    private static void make() throws Exception {
        try (Shell shell = Shell.withoutJvmOptions()) {
            Path list = Files.write(shell.folder.resolve("classes"), loadedClasses(shell));
            Path part = TARGET.resolve("test-class-data.part");
            shell.jdk(
                            "java",
                            "-Xshare:dump",
                            "-XX:SharedClassListFile=" + list,
                            "-XX:SharedArchiveFile=" + part,
                            "-cp",
                            TARGET.toRealPath().resolve("lib/*"))
                    .succeeds();
            Files.move(part, FILE, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** What a node and a command load to run one task. */
    private static Set<String> loadedClasses(Shell shell) throws Exception {
        Home.at(shell.home).init("lab");
        String options = "-XX:TieredStopAtLevel=1 -Dciranda.nice=0 -Djava.io.tmpdir=" + shell.temporary;
        shell.environment.put("JAVA_OPTS", options + " -XX:DumpLoadedClassList=node.classes");
        Child node = shell.node("--slots", 1, "--threads");
        shell.environment.put("JAVA_OPTS", options + " -XX:DumpLoadedClassList=command.classes");
        shell.run(List.of("--json"), "echo", ":::", 1).succeeds();
        node.signal("TERM");
        node.status();

        Set<String> classes = new LinkedHashSet<>();
        for (String file : List.of("node.classes", "command.classes")) {
            // Newer JVMs number the classes, and the two lists' numbers would clash.
            Files.readAllLines(shell.folder.resolve(file)).stream()
                    .filter(line -> !line.contains(" source: "))
                    .forEach(line -> classes.add(line.replaceFirst(" id: \\d+", "")));
        }
        return classes;
    }
}
