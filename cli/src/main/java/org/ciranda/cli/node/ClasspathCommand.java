package org.ciranda.cli.node;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.ciranda.admin.Installation;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import picocli.CommandLine.Command;

@Command(name = "classpath", description = "Print the library's class path, for javac and java.")
public final class ClasspathCommand extends Subcommand {
    @Override
    protected void run() {
        String classPath =
                Installation.libraryJars().stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
        if (json) {
            Terminal.printJson(Map.of("classpath", classPath));
        } else {
            Terminal.print(classPath);
        }
    }
}
