package org.ciranda.cli.common;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.ciranda.cli.output.Terminal;
import org.ciranda.history.History;
import org.ciranda.internal.node.HomeFolder;
import org.ciranda.internal.os.Platform;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the history is: at {@code --db}, at the settings' {@code db}, or else in a file in the home. */
public final class HistoryOptions {
    private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(10);

    @Option(
            names = "--db",
            paramLabel = "URL",
            description = "Keep the history at jdbc:mysql://HOST/DATABASE. Default: a file in the home.")
    private @Nullable String db;

    /** A database that is down is no error here: its events wait on disk. */
    public History open(HomeFolder home, Cleanup cleanup) throws IOException {
        Optional<String> url = url(home);
        Platform.CURRENT.createPrivateFolder(home.folder());
        return cleanup.add(url.isPresent() ? History.open(url.get(), home.folder()) : History.open(file(home)));
    }

    /** As {@link #open}, but a {@code --db} that does not answer is taken for a typing mistake. */
    public History openForJob(HomeFolder home, Cleanup cleanup) throws IOException {
        History history = open(home, cleanup);
        if (db != null) {
            history.check();
        }
        return history;
    }

    /** First writes the events that earlier commands had to leave on disk. */
    public History openToRead(HomeFolder home, Cleanup cleanup) throws IOException {
        History history = open(home, cleanup);
        history.check();
        if (!history.flush(FLUSH_TIMEOUT)) {
            Terminal.note("The history is still catching up");
        }
        return history;
    }

    /** Whether there can be anything to read. */
    public boolean exists(HomeFolder home) throws IOException {
        return url(home).isPresent() || Files.exists(file(home));
    }

    private Optional<String> url(HomeFolder home) throws IOException {
        Optional<String> setting = HomeSettings.of(home).text("db");
        return Optional.ofNullable(db).or(() -> setting);
    }

    /** Machines may share a home, but SQLite cannot share a file among them. */
    private static Path file(HomeFolder home) throws IOException {
        String machine = Platform.CURRENT.hostName().replaceAll("\\..*|[^\\w-]", "");
        return home.folder().resolve("history-" + machine + ".db");
    }
}
