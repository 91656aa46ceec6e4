package org.ciranda.cli.sites;

import java.io.IOException;
import org.ciranda.Grid;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "trust", description = "Take a site's results unchecked, and give it tasks that are not repeatable.")
public final class TrustCommand extends SiteStatusCommand {
    @Option(names = "--undo", description = "Make it a guest again.")
    private boolean undo;

    @Override
    protected void run() throws IOException {
        Grid client = connect();
        client.trust(name, !undo);
        show(client);
    }
}
