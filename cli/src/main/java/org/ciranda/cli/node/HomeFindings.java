package org.ciranda.cli.node;

import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.ciranda.Grid;
import org.ciranda.GridBuilder;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.HomeSettings;
import org.ciranda.cli.common.Sizes;
import org.ciranda.internal.node.HomeFolder;

/** What the doctor finds in a home. */
final class HomeFindings {
    private static final String CHECK = "home";
    private static final List<String> SECRETS = List.of("site.invite", "grid.key", "db-password");
    private static final long LITTLE_ROOM = 1L << 30;
    private static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

    private HomeFindings() {}

    static List<Finding> of(HomeFolder home) throws IOException {
        Path folder = home.folder();
        if (Files.notExists(folder)) {
            return List.of(Finding.ok(CHECK, folder + " does not exist yet, and is made when needed"));
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder) || !Files.isExecutable(folder)) {
            return List.of(Finding.problem(
                    CHECK,
                    folder + " is not a folder that you can write in",
                    "Run this as its owner, or name another home with --home"));
        }
        List<Finding> findings = new ArrayList<>();
        if (POSIX && Files.getPosixFilePermissions(folder).contains(OTHERS_WRITE)) {
            findings.add(Finding.problem(
                    CHECK, "Anyone can write in " + folder + ", and so add plugins", "Run: chmod 700 " + word(folder)));
        }
        for (String secret : SECRETS) {
            exposed(CHECK, folder.resolve(secret)).ifPresent(findings::add);
        }
        settings(home).ifPresent(findings::add);
        long room = Files.getFileStore(folder).getUsableSpace();
        if (room < LITTLE_ROOM) {
            findings.add(Finding.warning(
                    CHECK,
                    folder + " has " + (room >> 20) + " MB free, for job logs, code and the history",
                    "Free some space, as with \"ciranda prune\""));
        }
        String fine = POSIX ? " can be written, and its keys are private" : " can be written; its ACLs are not checked";
        return findings.isEmpty() ? List.of(Finding.ok(CHECK, folder + fine)) : findings;
    }

    /** A secret is safe if either it or a folder above it keeps others out. */
    static Optional<Finding> exposed(String check, Path secret) throws IOException {
        if (!POSIX || !Files.isRegularFile(secret)) {
            return Optional.empty();
        }
        Path file = secret.toRealPath();
        Set<PosixFilePermission> own = Files.getPosixFilePermissions(file);
        boolean open = own.contains(GROUP_READ) || own.contains(OTHERS_READ);
        for (Path above = file.getParent(); open && above != null; above = above.getParent()) {
            Set<PosixFilePermission> way = Files.getPosixFilePermissions(above);
            open = way.contains(GROUP_EXECUTE) || way.contains(OTHERS_EXECUTE);
        }
        return open
                ? Optional.of(Finding.problem(
                        check,
                        "Other users can read " + secret + ", which is a secret",
                        "Run: chmod 600 " + word(secret)))
                : Optional.empty();
    }

    private static Optional<Finding> settings(HomeFolder home) {
        try {
            HomeSettings settings = HomeSettings.of(home);
            GridBuilder node = Grid.builder();
            settings.number("slots").ifPresent(node::slots);
            settings.text("heap").map(size -> Sizes.bytes("A heap", size)).ifPresent(node::workerProcesses);
            new LendingOptions().apply(node, settings, false);
            return Optional.empty();
        } catch (CommandException | IOException | IllegalArgumentException e) {
            return Optional.of(Finding.problem(
                    CHECK, requireNonNull(e.getMessage()), "Correct settings.properties, or delete it"));
        }
    }

    /** For pasting into a shell. */
    private static String word(Path path) {
        return "'" + path.toAbsolutePath().toString().replace("'", "'\\''") + "'";
    }
}
