package org.ciranda.cli.sites;

import java.nio.file.Path;
import org.ciranda.admin.Home;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Make a grid, with its keys in the home.")
public final class InitCommand extends Subcommand {
    record Created(String site, String home, String next) {}

    @Option(names = "--site", paramLabel = "NAME", description = "Your site's name. Default: this machine's.")
    private @Nullable String site;

    @Mixin
    private NewGridOptions newGrid = new NewGridOptions();

    @Override
    protected void run() {
        String name = site != null ? site : Home.defaultSiteName();
        newGrid.init(home(), name);

        Path folder = home().folder();
        String where = home().equals(Home.standard()) ? "" : " --home " + quoted(folder.toString());
        if (json) {
            Terminal.printJson(new Created(name, folder.toString(), "ciranda node" + where));
            return;
        }
        Terminal.print("Made a grid with the site \"" + name + "\". Its keys are in " + folder + ".");
        Terminal.print("Next, start its first node:");
        Terminal.print("    ciranda node" + where);
        Terminal.print("Then write an invite for the other machines:");
        Terminal.print("    ciranda invite --out lab.invite" + where);
    }

    private static String quoted(String word) {
        return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
