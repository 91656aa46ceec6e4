package org.ciranda.cli.sites;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.ciranda.Invite;
import org.ciranda.admin.FileException;
import org.ciranda.admin.Inviter;
import org.ciranda.admin.IssuedInvite;
import org.ciranda.admin.IssuedInvite.AddressSource;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "invite",
        description = "Print an invite to this site, or to a new one. It is a secret, like a password.")
public final class InviteCommand extends Subcommand {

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
        Inviter inviter = new Inviter(grid.access(home()));
        if (guest == null) {
            deliver(inviter.inviteOwnSite());
        } else {
            grid.requireNoInvite();
            inviter.inviteGuest(guest, this::deliver);
            Terminal.note("Admitted the site \"" + guest + "\". It can run code on every node that has no --serve.");
        }
    }

    private void deliver(IssuedInvite issued) {
        if (issued.addressSource() == AddressSource.EXPECTED) {
            Terminal.note("No node has run yet, so the invite expects one at "
                    + issued.invite().addresses().get(0));
        } else if (issued.addressSource() == AddressSource.LAST_KNOWN) {
            Terminal.note("No node answers, so the invite has the addresses that were last known");
        }
        if (out == null) {
            print(issued.invite());
        } else {
            issued.save(out);
            printSaved(issued.invite(), out);
        }
    }

    private void print(Invite invite) {
        // The shell makes the file of "ciranda invite > FILE" readable by all.
        if (Files.isRegularFile(STANDARD_OUTPUT)) {
            try {
                Files.setPosixFilePermissions(STANDARD_OUTPUT, PosixFilePermissions.fromString("rw-------"));
            } catch (IOException e) {
                throw new FileException(e);
            }
        }
        if (json) {
            Terminal.printJson(new Printed(invite.text(), invite.site(), invite.addresses()));
        } else {
            Terminal.print(invite.text());
        }
        if (Terminal.hasLostOutput()) {
            throw CommandException.failed("The invite could not be written to standard output");
        }
    }

    private void printSaved(Invite invite, Path file) {
        if (json) {
            Terminal.printJson(new Saved(file.toString(), invite.site(), invite.addresses()));
        } else {
            Terminal.print("Wrote " + file + ", which names " + String.join(", ", invite.addresses()) + ".");
            Terminal.print("Keep it secret. Copy it to each machine with \"scp -p\", and there run:");
            Terminal.print("    ciranda node --invite " + file.getFileName());
        }
    }
}
