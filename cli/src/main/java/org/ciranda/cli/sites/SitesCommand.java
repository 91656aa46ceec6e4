package org.ciranda.cli.sites;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "sites", description = "List the grid's sites: their credibility, who is blacklisted, and who is owed.")
public final class SitesCommand extends Subcommand {
    @Mixin
    private GridOptions grid = new GridOptions();

    @Override
    protected void run() throws IOException {
        List<SiteRow> rows = cleanup.add(grid.builder(home()).connect()).sites().stream()
                .map(SiteRow::of)
                .toList();
        if (json) {
            Terminal.printJson(Map.of("sites", rows));
        } else {
            SiteRow.print(rows);
        }
    }
}
