package org.ciranda.cli.sites;

import java.io.IOException;
import java.util.List;
import org.ciranda.Grid;
import org.ciranda.Site;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.SiteLookup;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that changes one site's status, and then shows it. */
abstract class SiteStatusCommand extends Subcommand {
    @Parameters(paramLabel = "SITE", description = "The site's name, as \"ciranda sites\" shows it.")
    String name = "";

    @Mixin
    GridOptions grid = new GridOptions();

    final Grid connect() throws IOException {
        Grid client = cleanup.add(grid.builder(home()).connect());
        var unused = site(client);
        return client;
    }

    final Site site(Grid client) {
        return SiteLookup.find(client, List.of(name)).get(0);
    }

    final void show(Grid client) {
        Site site = site(client);
        if (json) {
            Terminal.printJson(SiteRow.of(site));
        } else {
            Terminal.print("The site \"%s\" is %s."
                    .formatted(
                            site.name(),
                            switch (site.status()) {
                                case OWN -> "this one";
                                case TRUSTED -> "trusted: its results are taken unchecked";
                                case GUEST -> "a guest: its results are checked";
                                case BLACKLISTED -> "blacklisted: this site's jobs do not use it";
                                case EXPELLED -> "expelled for good: no node of another site talks to it";
                            }));
        }
    }
}
