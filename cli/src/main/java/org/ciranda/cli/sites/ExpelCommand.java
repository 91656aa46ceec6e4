package org.ciranda.cli.sites;

import java.io.IOException;
import org.ciranda.GridException;
import org.ciranda.cli.common.CommandException;
import picocli.CommandLine.Command;

@Command(name = "expel", description = "Shut a site out of the grid for good. Only the home that ran init can.")
public final class ExpelCommand extends SiteStatusCommand {
    @Override
    protected void run() throws IOException {
        grid.requireNoInvite();
        home().expel(name);
        try {
            // Connecting from this home is what tells the grid.
            show(connect());
        } catch (GridException e) {
            throw CommandException.failed(
                    e.getMessage() + ". The expulsion is saved, and spreads when this home next reaches a node.");
        }
    }
}
