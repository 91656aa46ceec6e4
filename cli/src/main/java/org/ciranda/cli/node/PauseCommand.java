package org.ciranda.cli.node;

import java.util.Map;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import picocli.CommandLine.Command;

@Command(
        name = "pause",
        description = "Have this machine's nodes pause their tasks and take no more, until \"resume\".")
public class PauseCommand extends Subcommand {
    @Command(name = "resume", description = "Undo \"pause\".")
    public static final class Resume extends PauseCommand {
        @Override
        protected void run() {
            set(false, "This machine's nodes take tasks again.");
        }
    }

    @Override
    protected void run() {
        set(true, "This machine's nodes are paused, also after a restart, until: ciranda resume");
    }

    final void set(boolean paused, String message) {
        if (home().invite().isEmpty()) {
            throw CommandException.badInput("No node has run from " + home().folder() + ": give the node's --home");
        }
        if (paused) {
            home().pause();
        } else {
            home().resume();
        }
        if (json) {
            Terminal.printJson(Map.of("paused", paused));
        } else {
            Terminal.print(message);
        }
    }
}
