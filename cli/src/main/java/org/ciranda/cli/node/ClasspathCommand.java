package org.ciranda.cli.node;

import com.google.common.base.Splitter;
import java.io.File;
import java.util.Map;
import java.util.stream.Collectors;
import org.ciranda.cli.common.Subcommand;
import org.ciranda.cli.output.Terminal;
import org.ciranda.internal.node.LibraryJars;
import picocli.CommandLine.Command;

@Command(name = "classpath", description = "Print the library's class path, for javac and java.")
public final class ClasspathCommand extends Subcommand {
    @Override
    protected void run() {
        String classPath = Splitter.on(File.pathSeparator)
                .splitToStream(System.getProperty("java.class.path"))
                .map(File::new)
                .filter(jar -> LibraryJars.contains(jar.getName()))
                .map(File::getAbsolutePath)
                .sorted()
                .collect(Collectors.joining(File.pathSeparator));
        if (json) {
            Terminal.printJson(Map.of("classpath", classPath));
        } else {
            Terminal.print(classPath);
        }
    }
}
