package org.ciranda.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ciranda.GridBuilder;
import org.ciranda.Node;
import org.ciranda.node.Addresses;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "node", description = "Run a node until Ctrl-C. The grid's members can then run code as you.")
final class NodeCommand extends Subcommand {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,7}(?:\\.\\d+)?) ?([mg])(?:i?b)?");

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

    @Option(
            names = "--heap",
            paramLabel = "SIZE",
            description = "Memory for each task, as in 512m or 4g. Default: the slots share half of the machine's.")
    private @Nullable String heap;

    @Option(names = "--threads", description = "Run tasks in the node's own JVM, where a bad one can take it down.")
    private boolean threads;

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
        if (threads && heap != null) {
            throw Exit.badInput("--heap is for worker processes, and --threads does without them");
        }
        if (!threads) {
            Optional.ofNullable(heap)
                    .or(() -> settings.text("heap"))
                    .map(NodeCommand::bytes)
                    .ifPresentOrElse(builder::workerProcesses, builder::workerProcesses);
        }
        return builder.listener(history.open(home(), cleanup));
    }

    private static long bytes(String heap) {
        Matcher size = SIZE.matcher(heap.strip());
        if (!size.matches()) {
            throw Exit.badInput("A heap is a size such as 512m or 4g, not \"" + heap + "\"");
        }
        return (long) (Double.parseDouble(size.group(1)) * (size.group(2).equalsIgnoreCase("g") ? 1 << 30 : 1 << 20));
    }
}
