package org.ciranda.internal.node;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ciranda.comm.Loop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts something on the loop, and has the calling thread wait for it to call back. */
final class LoopCalls {
    static final Duration STOP_TIMEOUT = Duration.ofSeconds(15);

    private static final Logger LOG = LoggerFactory.getLogger(LoopCalls.class);

    private LoopCalls() {}

    static void stop(Loop loop, Consumer<Runnable> action) {
        CountDownLatch stopped = new CountDownLatch(1);
        loop.execute(() -> action.accept(stopped::countDown));
        if (!Uninterruptibles.awaitUninterruptibly(stopped, STOP_TIMEOUT)) {
            LOG.warn("The node did not stop in time");
        }
    }

    static <T> T await(Loop loop, BiConsumer<Consumer<T>, Consumer<String>> action) throws IOException {
        CompletableFuture<T> answer = new CompletableFuture<>();
        loop.execute(
                () -> action.accept(answer::complete, reason -> answer.completeExceptionally(new IOException(reason))));
        try {
            return answer.get(5, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("The node's loop does not answer", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted", e);
        }
    }
}
