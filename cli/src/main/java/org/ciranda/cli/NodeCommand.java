package org.ciranda.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ciranda.GridBuilder;
import org.ciranda.Node;
import org.ciranda.node.Addresses;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "node", description = "Run a node until Ctrl-C. The grid's members can then run code as you.")
final class NodeCommand extends Subcommand {
    record Ready(String event, String node, String address) {}

    @Mixin
    private GridOptions grid = new GridOptions();

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Default: port " + Addresses.DEFAULT_PORT + ", or any if that is busy, on every interface.")
    private @Nullable String listen;

    @Option(names = "--advertise", paramLabel = "HOST[:PORT]", description = "The address that others should dial.")
    private @Nullable String advertise;

    @Option(names = "--slots", paramLabel = "N", description = "Tasks to run at once. Default: one a processor.")
    private @Nullable Integer slots;

    @Option(names = "--label", paramLabel = "LABEL", split = ",", description = "A label that jobs can require.")
    private List<String> labels = new ArrayList<>();

    @Option(names = "--megahertz", paramLabel = "N", description = "Its clock speed, for the policy ranked.")
    private int megahertz;

    @Option(names = "--megabits", paramLabel = "N", description = "Its bandwidth a second, for the policy ranked.")
    private int megabits;

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    @Override
    void run() throws IOException, InterruptedException {
        Node self = cleanup.add(builder().start()).self().orElseThrow();
        // Only now, so that an invite which does not work is not kept.
        home().adopt(grid.admission(home()));
        if (json) {
            Terminal.printJson(new Ready("ready", self.id(), self.address()));
        } else {
            Terminal.print("Node %s of the site \"%s\" is ready at %s. Slots: %d. Ctrl-C leaves the grid."
                    .formatted(Table.brief(self.id()), self.site(), self.address(), self.slots()));
        }
        Thread.currentThread().join();
    }

    private GridBuilder builder() throws IOException {
        GridBuilder builder = grid.builder(home()).steady();
        HomeSettings settings = HomeSettings.of(home());
        Optional.ofNullable(listen).ifPresent(builder::listen);
        Optional.ofNullable(advertise).ifPresent(builder::advertise);
        Optional.ofNullable(slots).or(() -> settings.number("slots")).ifPresent(builder::slots);
        labels.forEach(builder::label);
        builder.hardware(megahertz, megabits);
        return builder.listener(history.open(home(), cleanup));
    }
}
