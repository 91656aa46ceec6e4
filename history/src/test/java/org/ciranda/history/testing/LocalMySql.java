package org.ciranda.history.testing;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A mysqld process with its data in a temporary folder. */
final class LocalMySql implements MySqlServer.Engine {
    private final Path mysqld;
    private final int port;
    private final Path folder = Files.createTempDirectory("mysql");
    private Process process;

    LocalMySql(Path mysqld, int port) throws IOException, InterruptedException {
        this.mysqld = mysqld;
        this.port = port;
        if (launch("--initialize-insecure").waitFor() != 0) {
            throw new IOException("Cannot initialise " + this);
        }
    }

    static Optional<Path> find() {
        String named = System.getProperty("ciranda.mysqld");
        if (named != null) {
            return Optional.of(Path.of(named));
        }
        return Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, "mysqld"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    @Override
    public void start() throws IOException {
        // The X protocol would listen on every interface.
        process = launch(
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--mysqlx=OFF",
                "--skip-log-bin",
                "--performance-schema=OFF",
                "--socket=" + folder.resolve("socket"),
                "--pid-file=" + folder.resolve("pid"));
    }

    private Process launch(String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                mysqld.toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("data")));
        command.addAll(List.of(options));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
                .start();
    }

    @Override
    public void stop() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    @Override
    public void destroy() throws IOException, InterruptedException {
        stop();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    @Override
    public String toString() {
        try {
            return mysqld + ", whose log says:\n" + Files.readString(folder.resolve("log"));
        } catch (IOException e) {
            return mysqld.toString();
        }
    }
}
