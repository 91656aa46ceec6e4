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
 * What {@code ciranda pause} sets: an empty file in the home, named after the host, which a laptop's dock does not change. So it lasts through a restart,
 * takes no network, and can be set only by the home's owner. Blocks.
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

    /** Tells its position before this returns, and each change until the answer is closed. */
    AutoCloseable watch(Consumer<Boolean> listener) {
        AtomicBoolean known = new AtomicBoolean();
        Runnable look = () -> {
            boolean on = isPaused();
            if (known.getAndSet(on) != on) {
                LOG.info(on ? "The node is paused" : "The node takes tasks again");
                listener.accept(on);
            }
        };
        look.run();
        ScheduledExecutorService thread = Threads.scheduler("pause");
        var unused = thread.scheduleWithFixedDelay(look, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        return thread::shutdownNow;
    }
}
