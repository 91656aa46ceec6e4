package org.ciranda.cli.sites;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.ciranda.GridException;
import org.ciranda.Node;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import org.ciranda.internal.node.Addresses;
import org.ciranda.internal.node.GridAuthority;
import org.ciranda.internal.node.InviteData;
import org.ciranda.internal.storage.DiskStorage;
import org.ciranda.internal.storage.Storage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "invite",
        description = "Print an invite to this site, or to a new one. It is a secret, like a password.")
public final class InviteCommand extends Subcommand {
    private static final int MOST_ADDRESSES = 8;
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    record Printed(String invite, String site, List<String> addresses) {}

    record Saved(String file, String site, List<String> addresses) {}

    @Option(names = "--guest", paramLabel = "NAME", description = "Admit a new site, whose results are checked.")
    private @Nullable String guest;

    @Option(names = "--out", paramLabel = "FILE", description = "Write it to a file that only you can read.")
    private @Nullable Path out;

    @Mixin
    private GridOptions grid = new GridOptions();

    @Override
    protected void run() throws IOException {
        if (out != null && Files.exists(out, NOFOLLOW_LINKS) && !Files.isRegularFile(out, NOFOLLOW_LINKS)) {
            throw CommandException.badInput(out + " is not a plain file");
        }
        if (guest == null) {
            deliver(grid.invite(home()));
        } else {
            admit(guest);
        }
    }

    /** A name can be admitted only once, so its invite waits in the home until it has been delivered. */
    private void admit(String name) throws IOException {
        GridAuthority founder = grid.founder(home());
        Storage files = new DiskStorage(home().folder());
        String unsent = "unsent/" + Hashing.sha256().hashString(name.toLowerCase(Locale.ROOT), UTF_8) + ".invite";
        if (files.size(unsent) == 0) {
            files.replace(unsent, founder.admit(name).text().getBytes(UTF_8));
        }
        deliver(InviteData.parse(new String(files.read(unsent), UTF_8)));
        files.delete(unsent);
        Terminal.note("Admitted the site \"" + name + "\". It can run code on every node that has no --serve.");
    }

    private void deliver(InviteData bare) throws IOException {
        InviteData invite = bare.at(Stream.concat(grid.peers(home()).stream(), addresses(grid.invite(home())).stream())
                .limit(MOST_ADDRESSES)
                .toList());
        if (out == null) {
            print(invite);
        } else {
            save(invite, out);
        }
    }

    private List<String> addresses(InviteData own) throws IOException {
        List<String> known = home().addresses(own);
        if (known.isEmpty() && grid.peers(home()).isEmpty()) {
            String expected = Addresses.parse(Addresses.ownHost()).toString();
            Terminal.note("No node has run yet, so the invite expects one at " + expected);
            return List.of(expected);
        }
        try (Grid client = grid.builder(home()).connect()) {
            // A guest can lie about who is in the grid, so guests must not crowd our own nodes out.
            return client.nodes().stream()
                    .sorted(Comparator.comparing(node -> !node.site().equals(own.siteName())))
                    .map(Node::address)
                    .toList();
        } catch (GridException e) {
            Terminal.note("No node answers, so the invite has the addresses that were last known");
            return known;
        }
    }

    private void print(InviteData invite) throws IOException {
        // The shell makes the file of "ciranda invite > FILE" readable by all.
        if (Files.isRegularFile(STANDARD_OUTPUT)) {
            Files.setPosixFilePermissions(STANDARD_OUTPUT, PosixFilePermissions.fromString("rw-------"));
        }
        if (json) {
            Terminal.printJson(new Printed(invite.text(), invite.siteName(), invite.addresses()));
        } else {
            Terminal.print(invite.text());
        }
        if (Terminal.hasLostOutput()) {
            throw CommandException.failed("The invite could not be written to standard output");
        }
    }

    private void save(InviteData invite, Path file) throws IOException {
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
