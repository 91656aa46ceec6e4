package org.ciranda.cli;

import com.google.common.collect.MoreCollectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The files that the release 1053bf6 wrote, which its README describes. The tests that open them use only the command and
 * the documented API, so that they need no change when a format or an internal class does.
 */
final class Released {
    static final Path FILES = Shell.CHECKOUT.resolve("cli/src/test/resources/release-1053bf6");

    static final String NODE_1 = "8e54af65271ada66db3152376dc647b8327f5eb3";
    static final String NODE_2 = "a66d76fc0d04c61a1e73db713a0e45e8cb9ff1c8";
    static final String NODE_3 = "b8b1a1bda7f0a649314a8e7270f2527528e3406a";
    static final String PARTNERS_NODE = "58f80cf5c628f9ce59288898c5c9a81084adecc0";
    static final String VISITORS_NODE = "ad88f4f73e54d9942d0a8ba9fe8d84df49948c3d";

    private Released() {}

    /** Copies a file or a folder into the shell's working folder. */
    static Path copy(String name, Shell shell) throws IOException {
        return copy(FILES.resolve(name), shell.folder.resolve(name), path -> path);
    }

    /** Makes the release's home the shell's. Its nodes' folders and its history are named after a machine, so they are renamed. */
    static void installHome(Shell shell) throws Exception {
        Path probe = Files.createDirectory(shell.folder.resolve("probe"));
        for (String file : new String[] {"site.invite", "grid.key", "sites.list"}) {
            Files.copy(FILES.resolve("home").resolve(file), probe.resolve(file));
        }
        Child node = shell.node("--home", probe, "--slots", 0, "--threads");
        node.until("its history", () -> names(probe).anyMatch(name -> name.endsWith(".db")));
        node.destroy();
        String history = only(probe, ".db");
        String folders = only(probe.resolve("nodes"), "-1").replaceFirst("1$", "");

        copy(
                FILES.resolve("home"),
                shell.home,
                path -> path.replace("4396e66e-desk-", folders).replace("history-desk.db", history));
    }

    static Path copy(Path from, Path to, UnaryOperator<String> rename) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Path copy = to.resolve(rename.apply(from.relativize(file).toString()));
                if (Files.isDirectory(file)) {
                    Files.createDirectories(copy);
                } else {
                    Files.copy(file, copy);
                }
            }
        }
        return to;
    }

    private static String only(Path folder, String suffix) throws IOException {
        return names(folder).filter(name -> name.endsWith(suffix)).collect(MoreCollectors.onlyElement());
    }

    private static Stream<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList().stream();
        }
    }
}
