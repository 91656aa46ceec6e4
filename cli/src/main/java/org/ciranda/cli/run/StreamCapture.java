package org.ciranda.cli.run;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One of a command's two outputs: in memory while it is short, and then in a file. The command gets a pipe and not that
 * file, which {@code echo >/dev/stderr} would empty.
 */
final class StreamCapture {
    private final Path spill;
    private final CountDownLatch ended = new CountDownLatch(1);
    private ByteSource bytes = ByteSource.empty();
    private @Nullable IOException failure;

    StreamCapture(Path spill) {
        this.spill = spill;
    }

    void start(InputStream pipe) {
        JobFolder.THREADS.execute(() -> {
            try (pipe) {
                byte[] head = pipe.readNBytes(Bundle.INLINE_BYTES);
                bytes = ByteSource.wrap(head);
                if (head.length == Bundle.INLINE_BYTES) {
                    Files.copy(pipe, spill);
                    bytes = ByteSource.concat(bytes, MoreFiles.asByteSource(spill));
                }
            } catch (IOException e) {
                failure = e;
            } finally {
                ended.countDown();
            }
        });
    }

    boolean endsWithin(Duration timeout) throws InterruptedException {
        return ended.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    void await() throws IOException, InterruptedException {
        ended.await();
        if (failure != null) {
            throw new IOException("its node cannot keep its output: " + failure.getMessage(), failure);
        }
    }

    /** Whole once {@link #await} has returned. */
    ByteSource bytes() {
        return bytes;
    }
}
