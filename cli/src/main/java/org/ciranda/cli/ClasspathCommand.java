package org.ciranda.cli;

import com.google.common.base.Splitter;
import java.io.File;
import java.util.Map;
import java.util.stream.Collectors;
import org.ciranda.internal.node.LibraryJars;
import picocli.CommandLine.Command;

@Command(name = "classpath", description = "Print the library's class path, for javac and java.")
final class ClasspathCommand extends Subcommand {
    @Override
    void run() {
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
