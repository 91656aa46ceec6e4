package org.ciranda.cli.node;

import java.util.List;
import java.util.Map;
import org.ciranda.admin.PolicyInfo;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import org.ciranda.tables.TextTable;
import picocli.CommandLine.Command;

@Command(name = "policies", description = "List the policies, those in the home's plugins folder too.")
public final class PoliciesCommand extends Subcommand {
    @Override
    protected void run() {
        List<PolicyInfo> rows = home().policies();
        if (json) {
            Terminal.printJson(Map.of("policies", rows));
            return;
        }
        TextTable table = new TextTable("family", "policy", "what it does");
        rows.forEach(row -> table.add(row.family(), row.name(), row.description()));
        Terminal.print(table);
    }
}
