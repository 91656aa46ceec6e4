package org.ciranda.cli.sites;

import java.io.IOException;
import org.ciranda.Grid;
import org.ciranda.Site;
import org.ciranda.cli.output.Terminal;
import picocli.CommandLine.Command;

@Command(name = "pardon", description = "Take a site off the blacklist. It starts again as a newcomer.")
public final class PardonCommand extends SiteStatusCommand {
    @Override
    protected void run() throws IOException {
        Grid client = connect();
        // A pardon would only cost any other site its credibility.
        if (site(client).status() == Site.Status.BLACKLISTED) {
            client.pardon(name);
        } else {
            Terminal.note("There is nothing to pardon");
        }
        show(client);
    }
}
