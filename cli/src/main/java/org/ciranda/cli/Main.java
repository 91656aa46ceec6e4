package org.ciranda.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;

/** The {@code ciranda} command. */
@Command(
        name = "ciranda",
        description = "Runs bags of tasks on the computers that you already have. Try: ciranda demo",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        usageHelpWidth = 100,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            InviteCommand.class,
            NodeCommand.class,
            PauseCommand.class,
            PauseCommand.Resume.class,
            NodesCommand.class,
            DoctorCommand.class,
            SitesCommand.class,
            TrustCommand.class,
            PardonCommand.class,
            ExpelCommand.class,
            RunCommand.class,
            AirTrafficCommand.class,
            MaxFlowCommand.class,
            JobsCommand.class,
            StatusCommand.class,
            AttachCommand.class,
            CancelCommand.class,
            MonitorCommand.class,
            PruneCommand.class,
            PoliciesCommand.class,
            RecordCommand.class,
            SimulateCommand.class,
            ClasspathCommand.class,
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        CommandLine commands = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, unused) -> explain(mistake));
        if (arguments.length == 0) {
            commands.usage(System.err);
            System.exit(Exit.BAD_INPUT);
        }
        System.exit(commands.execute(arguments));
    }

    private static int explain(ParameterException mistake) {
        String command = mistake.getCommandLine().getCommandSpec().qualifiedName();
        Terminal.error(mistake.getMessage() + " (see \"" + command + " --help\")");
        return Exit.BAD_INPUT;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Ciranda " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
