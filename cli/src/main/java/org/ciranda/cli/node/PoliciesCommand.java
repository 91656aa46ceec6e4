package org.ciranda.cli.node;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import org.ciranda.internal.node.Plugins;
import org.ciranda.tables.TextTable;
import org.ciranda.task.policy.AllocationPolicy;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.Policy;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.policy.VerificationPolicy;
import picocli.CommandLine.Command;

@Command(name = "policies", description = "List the policies, those in the home's plugins folder too.")
public final class PoliciesCommand extends Subcommand {
    private static final List<Class<? extends Policy>> FAMILIES =
            List.of(AllocationPolicy.class, VerificationPolicy.class, SharingPolicy.class, CourtesyPolicy.class);

    record Row(String family, String name, String description) {}

    @Override
    protected void run() throws IOException {
        Policies policies = new Policies(List.of(), cleanup.add(Plugins.of(home())));
        List<Row> rows = FAMILIES.stream()
                .flatMap(family -> policies.all(family).stream()
                        .map(policy -> new Row(Policies.nameOf(family), policy.name(), policy.description())))
                .toList();
        if (json) {
            Terminal.printJson(Map.of("policies", rows));
            return;
        }
        TextTable table = new TextTable("family", "policy", "what it does");
        rows.forEach(row -> table.add(row.family, row.name, row.description));
        Terminal.print(table);
    }
}
