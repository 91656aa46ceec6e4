package org.ciranda.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.ciranda.internal.node.GridAuthority;
import org.ciranda.internal.node.Home;
import org.ciranda.internal.os.Platform;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Make a grid, with its keys in the home.")
final class InitCommand extends Subcommand {
    record Made(String site, String home, String next) {}

    @Option(names = "--site", paramLabel = "NAME", description = "Your site's name. Default: this machine's.")
    private @Nullable String site;

    @Mixin
    private FoundingOptions founding = new FoundingOptions();

    @Override
    void run() throws IOException {
        String name = site != null ? site : GridAuthority.nameAfter(Platform.CURRENT.hostName());
        founding.init(home(), name);

        Path folder = home().folder();
        String where = home().equals(Home.standard()) ? "" : " --home " + quoted(folder.toString());
        if (json) {
            Terminal.printJson(new Made(name, folder.toString(), "ciranda node" + where));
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
