package org.ciranda.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.ciranda.GridException;
import org.ciranda.Node;
import org.ciranda.node.Addresses;
import org.ciranda.node.Admission;
import org.ciranda.task.store.DiskStorage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "invite", description = "Print an invite to this site. It is a secret, like a password.")
final class InviteCommand extends Subcommand {
    private static final int MOST_ADDRESSES = 8;
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    record Printed(String invite, String site, List<String> addresses) {}

    record Saved(String file, String site, List<String> addresses) {}

    @Option(names = "--out", paramLabel = "FILE", description = "Write it to a file that only you can read.")
    private @Nullable Path out;

    @Mixin
    private GridOptions grid = new GridOptions();

    @Override
    void run() throws IOException {
        Admission own = grid.admission(home());
        Admission invite = own.at(Stream.concat(grid.peers(home()).stream(), addresses(own).stream())
                .limit(MOST_ADDRESSES)
                .toList());
        if (out == null) {
            print(invite);
        } else {
            save(invite, out);
        }
    }

    private List<String> addresses(Admission own) throws IOException {
        List<String> known = home().addresses(own);
        if (known.isEmpty() && grid.peers(home()).isEmpty()) {
            String expected = Addresses.parse(Addresses.ownHost()).toString();
            Terminal.note("No node has run yet, so the invite expects one at " + expected);
            return List.of(expected);
        }
        try (Grid client = grid.builder(home()).connect()) {
            return client.nodes().stream().map(Node::address).toList();
        } catch (GridException e) {
            Terminal.note("No node answers, so the invite has the addresses that were last known");
            return known;
        }
    }

    private void print(Admission invite) throws IOException {
        // The shell makes the file of "ciranda invite > FILE" readable by all.
        if (Files.isRegularFile(STANDARD_OUTPUT)) {
            Files.setPosixFilePermissions(STANDARD_OUTPUT, PosixFilePermissions.fromString("rw-------"));
        }
        if (json) {
            Terminal.printJson(new Printed(invite.text(), invite.siteName(), invite.addresses()));
        } else {
            Terminal.print(invite.text());
        }
    }

    private void save(Admission invite, Path file) throws IOException {
        if (Files.exists(file, NOFOLLOW_LINKS) && !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            throw Exit.badInput(file + " is not a plain file");
        }
        new DiskStorage(Path.of("")).replace(file.toString(), (invite.text() + "\n").getBytes(UTF_8));
        if (json) {
            Terminal.printJson(new Saved(file.toString(), invite.siteName(), invite.addresses()));
        } else {
            Terminal.print("Wrote " + file + ", which names " + String.join(", ", invite.addresses()) + ".");
            Terminal.print("Keep it secret. Copy it to each machine with \"scp -p\", and there run:");
            Terminal.print("    ciranda node --invite " + file.getFileName());
        }
    }
}
