package org.ciranda.cli.node;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.ciranda.Node;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.ShortForms;
import org.ciranda.cli.output.Terminal;
import org.ciranda.tables.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "nodes", description = "List the live nodes.")
public final class NodesCommand extends Subcommand {
    record Row(
            String node,
            String site,
            String address,
            int slots,
            int java,
            String os,
            long memory,
            List<String> labels) {
        static Row of(Node n) {
            return new Row(n.id(), n.site(), n.address(), n.slots(), n.java(), n.os(), n.memory(), n.labels());
        }
    }

    @Mixin
    private GridOptions grid = new GridOptions();

    @Override
    protected void run() throws IOException {
        List<Node> nodes = cleanup.add(grid.builder(home()).connect()).nodes();
        if (json) {
            Terminal.printJson(Map.of("nodes", nodes.stream().map(Row::of).toList()));
            return;
        }
        TextTable table = new TextTable("node", "site", "address", "slots", "java", "os", "labels");
        for (Node node : nodes) {
            String labels = String.join(",", node.labels());
            table.add(
                    ShortForms.id(node.id()),
                    node.site(),
                    node.address(),
                    node.slots(),
                    node.java(),
                    node.os(),
                    labels);
        }
        Terminal.print(table);
    }
}
