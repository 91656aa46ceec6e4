package org.ciranda.cli.node;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.HistoryOptions;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import org.ciranda.history.History;
import org.ciranda.history.HistoryException;
import org.ciranda.internal.membership.ConnectivityCheck;
import org.ciranda.internal.node.InviteData;
import org.ciranda.internal.node.LivePeer;
import org.ciranda.internal.node.PeerSettings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        description = "Check the home, the invite, who reaches whom, versions and the database, and say what to do.")
public final class DoctorCommand extends Subcommand {
    @Mixin
    private GridOptions grid = new GridOptions();

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    private final List<Finding> findings = new ArrayList<>();

    @Override
    protected void run() throws IOException {
        HomeFindings.of(home()).forEach(this::report);
        Optional<InviteData> admission = checkInvite();
        long ownProblems = problems();
        if (admission.isPresent()) {
            checkGrid(admission.get());
        }
        checkDatabase();
        if (json) {
            Terminal.printJson(Map.of("findings", findings));
        }
        if (problems() > 0) {
            String summary = "Problems found: " + problems();
            throw ownProblems > 0 ? CommandException.badInput(summary) : CommandException.failed(summary);
        }
    }

    private Optional<InviteData> checkInvite() {
        try {
            InviteData invite = grid.invite(home());
            if (grid.inviteFile().isPresent()) {
                HomeFindings.exposed("invite", grid.inviteFile().get()).ifPresent(this::report);
            }
            report(Finding.ok(
                    "invite",
                    "It admits to the site \"%s\", over %s and %s"
                            .formatted(invite.siteName(), invite.transport(), invite.overlay())));
            return Optional.of(invite);
        } catch (CommandException | IOException e) {
            report(Finding.problem(
                    "invite",
                    String.valueOf(e.getMessage()),
                    "On a machine of the grid, \"ciranda invite --out FILE\" writes one. Copy it here with scp -p"));
            return Optional.empty();
        }
    }

    private void checkGrid(InviteData invite) {
        try {
            PeerSettings settings = grid.settings(home());
            List<String> known = new ArrayList<>(settings.peers);
            known.addAll(home().addresses(invite));
            LivePeer client = cleanup.add(LivePeer.client(settings, invite));
            ConnectivityCheck.Result result =
                    client.ask((done, failed) -> client.client().checkUp(known, done, failed));
            GridFindings.of(result, invite.addresses()).forEach(this::report);
        } catch (CommandException unreadableSettings) {
            // Reported with the home.
        } catch (IOException e) {
            report(Finding.problem("grid", String.valueOf(e.getMessage()), adviceOn(String.valueOf(e.getMessage()))));
        }
    }

    private static String adviceOn(String failure) {
        if (failure.contains("of the protocol")) {
            return "Install one version of Ciranda everywhere";
        }
        if (failure.contains("expelled")) {
            return "Ask whoever made the grid for an invite to a new site";
        }
        return "Start a node with \"ciranda node\". If one runs, let its port in through its firewall,"
                + " check that the invite is its grid's, or name it with --peer HOST";
    }

    private void checkDatabase() {
        try {
            if (!history.exists(home())) {
                report(Finding.ok("database", "There is no history yet. It will be a file in the home"));
                return;
            }
            History database = history.open(home(), cleanup);
            database.check();
            report(Finding.ok("database", "The history in " + database.location() + " can be used"));
        } catch (CommandException unreadableSettings) {
            // Reported with the home.
        } catch (HistoryException | IOException e) {
            report(Finding.problem(
                    "database",
                    String.valueOf(e.getMessage()),
                    "For MySQL, check the server, the URL of --db or the setting db, and the home's db-password."
                            + " Move a damaged file away, and a new one is made"));
        }
    }

    private void report(Finding finding) {
        findings.add(finding);
        if (!json) {
            Terminal.print("%-8s %-9s %s".formatted(finding.status(), finding.check(), finding.found()));
            if (!finding.advice().isEmpty()) {
                Terminal.print(" ".repeat(19) + finding.advice());
            }
        }
    }

    private long problems() {
        return findings.stream().filter(Finding::needsMending).count();
    }
}
