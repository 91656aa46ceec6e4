package org.ciranda.internal.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.ciranda.internal.storage.Storage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What {@code ciranda pause} creates: an empty file in the home. So a pause lasts through a restart, needs no network,
 * and can be set only by the home's owner. The file is named after the host and not after a network card, which a
 * laptop's dock would change. Blocks.
 */
public final class PauseFile {
    private static final Logger LOG = LoggerFactory.getLogger(PauseFile.class);
    private static final long POLL_MILLIS = 250;

    private final Storage files;
    private final String name;
    private final Path file;

    public PauseFile(HomeFolder home) throws IOException {
        files = home.files();
        name = "paused/" + MachineName.host();
        file = home.folder().resolve(name);
    }

    public boolean isPaused() {
        return Files.exists(file);
    }

    public void set(boolean on) throws IOException {
        if (on) {
            files.replace(name, new byte[0]);
        } else {
            files.delete(name);
        }
    }

    /** Calls the listener before returning if the file exists, and at each change until the result is closed. */
    AutoCloseable watch(Consumer<Boolean> listener) {
        AtomicBoolean known = new AtomicBoolean();
        Runnable poll = () -> {
            boolean on = isPaused();
            if (known.getAndSet(on) != on) {
                LOG.info(on ? "The node is paused" : "The node takes tasks again");
                listener.accept(on);
            }
        };
        poll.run();
        ScheduledExecutorService thread = Threads.scheduler("pause");
        var unused = thread.scheduleWithFixedDelay(poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        return thread::shutdownNow;
    }
}
