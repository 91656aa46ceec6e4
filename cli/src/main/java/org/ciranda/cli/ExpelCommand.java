package org.ciranda.cli;

import java.io.IOException;
import org.ciranda.GridException;
import picocli.CommandLine.Command;

@Command(name = "expel", description = "Shut a site out of the grid for good. Only the home that ran init can.")
final class ExpelCommand extends RulingCommand {
    @Override
    void run() throws IOException {
        grid.founder(home()).expel(name);
        try {
            // Connecting from this home is what tells the grid.
            show(connect());
        } catch (GridException e) {
            throw Exit.failed(
                    e.getMessage() + ". The expulsion is saved, and spreads when this home next reaches a node.");
        }
    }
}
