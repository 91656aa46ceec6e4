package org.ciranda.cli.node;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.ciranda.Grid;
import org.ciranda.GridBuilder;
import org.ciranda.GridException;
import org.ciranda.Invite;
import org.ciranda.Node;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.GridOptions;
import org.ciranda.cli.common.HistoryOptions;
import org.ciranda.cli.common.HomeSettings;
import org.ciranda.cli.common.SiteLookup;
import org.ciranda.cli.common.Sizes;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.ShortForms;
import org.ciranda.cli.output.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "node", description = "Run a node until Ctrl-C. Your site's members can then run code as you.")
public final class NodeCommand extends Subcommand {

    record Ready(String event, String node, String address) {}

    @Mixin
    private GridOptions grid = new GridOptions();

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Default: port " + GridBuilder.DEFAULT_PORT + ", or any if that is busy, on every interface.")
    private @Nullable String listen;

    @Option(names = "--advertise", paramLabel = "HOST[:PORT]", description = "The address that others should dial.")
    private @Nullable String advertise;

    @Option(names = "--name", paramLabel = "NAME", description = "The node's name. Default: the host's.")
    private @Nullable String name;

    @Option(
            names = "--move",
            description = "Move the home to --invite, and delete the keys and any other grid's jobs that it has.")
    private boolean move;

    @Option(names = "--slots", paramLabel = "N", description = "Tasks to run at once. Default: one a processor.")
    private @Nullable Integer slots;

    @Option(names = "--gpus", paramLabel = "N", description = "GPUs to lend. Default: all that it finds.")
    private @Nullable Integer gpus;

    @Option(names = "--label", paramLabel = "LABEL", split = ",", description = "A label that jobs can require.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--serve",
            paramLabel = "SITE",
            split = SiteLookup.SEPARATOR,
            splitSynopsisLabel = ",",
            description = "Run the code of these alone, besides this site. Default: of all, if there is a sandbox.")
    private @Nullable List<String> served;

    @Option(
            names = "--sandbox-path",
            paramLabel = "PATH",
            description = "A file or folder that other sites' code may read.")
    private List<Path> sandboxPaths = new ArrayList<>();

    @Option(names = "--sandbox-network", description = "Let other sites' code use this machine's network.")
    private boolean sandboxNetwork;

    @Option(
            names = "--no-sandbox",
            description = "Run the code of the sites that --serve names with all of your rights.")
    private boolean noSandbox;

    @Option(
            names = "--sharing",
            paramLabel = "NAME",
            description = "Whose task gets a slot. Default: ${DEFAULT-VALUE}.")
    private String sharing = GridBuilder.DEFAULT_SHARING;

    @Option(names = "--megahertz", paramLabel = "N", description = "Its clock speed, for the policy ranked.")
    private int megahertz;

    @Option(names = "--megabits", paramLabel = "N", description = "Its bandwidth a second, for the policy ranked.")
    private int megabits;

    @Option(
            names = "--heap",
            paramLabel = "SIZE",
            description = "Memory for each task, as in 512m or 4g. Default: the slots share half of the machine's.")
    private @Nullable String heap;

    @Option(
            names = "--disk",
            paramLabel = "SIZE",
            description = "The most that it stores for jobs, as in 20g. Default: half of what is free.")
    private @Nullable String disk;

    @Option(names = "--threads", description = "Run tasks in the node's own JVM, where a bad one can take it down.")
    private boolean threads;

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "Serve metrics for Prometheus. Without a host, on loopback.")
    private @Nullable String metrics;

    @Mixin
    private LendingOptions lending = new LendingOptions();

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    @Mixin
    private Departure departure = new Departure();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Override
    protected void applySettings() throws IOException {
        // A node runs for days, so every line needs its time. The logger reads this once, when the home is opened.
        System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
        NodeSettings.apply(spec, HomeSettings.of(home()));
    }

    @Override
    protected void run() throws IOException, InterruptedException {
        Optional<MetricsEndpoint> endpoint =
                Optional.ofNullable(metrics).map(MetricsEndpoint::new).map(cleanup::add);
        GridBuilder builder = configure(grid.builder(home())).listener(history.open(home(), cleanup));
        Invite invite = grid.access(home()).invite();
        if (move) {
            // Nothing is deleted for an invite that does not work.
            grid.builder(home()).connect().close();
            home().move(invite);
        }
        home().requireFits(invite);
        Grid node = cleanup.add(builder.start());
        endpoint.ifPresent(open -> open.serve(node));
        if (served != null) {
            // Only the grid knows the sites that are newer than the invite.
            var unused = SiteLookup.find(node, served);
        }
        Node self = node.self().orElseThrow();
        // Only now, so that an invite which does not work is not kept.
        home().adopt(invite);
        if (json) {
            Terminal.printJson(new Ready("ready", self.id(), self.address()));
        } else {
            Terminal.print("Node %s of the site \"%s\" is ready at %s. Slots: %d.%s Ctrl-C leaves the grid."
                    .formatted(
                            ShortForms.id(self.id()),
                            self.site(),
                            self.address(),
                            self.slots(),
                            self.gpus() == 0 ? "" : " GPUs: " + self.gpus() + "."));
        }
        lending.hours().ifPresent(hours -> Terminal.note("It runs tasks only at these hours: " + hours));
        if (!self.confines()) {
            Terminal.note(noSandboxNote());
        }
        if (self.invite().isPresent() && home().invite().flatMap(Invite::name).isEmpty()) {
            Terminal.note(
                    "The home still has the site's own key, so this machine cannot be revoked. To give that up, add --move");
        }
        if (home().isPaused()) {
            Terminal.note("It is paused, and takes no tasks until: ciranda resume");
        }
        Optional<String> leaving = departure.await(node);
        if (leaving.isPresent()) {
            Terminal.note(leaving.get() + ", so it leaves the grid");
            return;
        }
        try {
            node.closed().get();
        } catch (ExecutionException e) {
            throw (GridException) requireNonNull(e.getCause());
        }
        // It was closed by Ctrl-C, whose clean-up also ends this program.
        Thread.currentThread().join();
    }

    private String noSandboxNote() {
        return (served == null
                        ? "It has no sandbox, so it serves no other site unless --serve names it"
                        : "It has no sandbox, so the sites that --serve names can run code as you")
                + (threads || noSandbox ? "" : ". To get one, see: ciranda doctor");
    }

    /** Throws what a node would for the home's settings. */
    static void checkSettings(HomeSettings settings) {
        NodeCommand node = new NodeCommand();
        new CommandLine(node).parseArgs();
        NodeSettings.apply(node.spec, settings);
        var unused = node.configure(Grid.builder());
    }

    private GridBuilder configure(GridBuilder builder) {
        builder.steady().sharing(sharing);

        Optional.ofNullable(listen).ifPresent(builder::listen);
        Optional.ofNullable(advertise).ifPresent(builder::advertise);
        Optional.ofNullable(slots).ifPresent(builder::slots);
        Optional.ofNullable(served).ifPresent(names -> builder.serve(names.toArray(String[]::new)));
        Optional.ofNullable(name).ifPresent(builder::name);
        labels.forEach(builder::label);
        confine(builder);
        builder.hardware(megahertz, megabits);
        Optional.ofNullable(disk)
                .map(size -> Sizes.bytes("A disk budget", size))
                .ifPresent(builder::disk);
        Optional.ofNullable(gpus).ifPresent(builder::gpus);
        lending.apply(builder, threads);
        departure.apply(builder);
        if (threads && heap != null) {
            throw CommandException.badInput("--heap is for worker processes, and --threads does without them");
        }
        if (!threads) {
            Optional.ofNullable(heap)
                    .map(size -> Sizes.bytes("A heap", size))
                    .ifPresentOrElse(builder::workerProcesses, builder::workerProcesses);
        }
        return builder;
    }

    private void confine(GridBuilder builder) {
        if (threads || noSandbox) {
            if (sandboxNetwork || !sandboxPaths.isEmpty()) {
                throw CommandException.badInput(
                        "--sandbox-path and --sandbox-network do not go with --threads or --no-sandbox");
            }
            builder.withoutSandbox();
        }
        sandboxPaths.forEach(builder::sandboxPath);
        if (sandboxNetwork) {
            builder.sandboxNetwork();
        }
    }
}
