package org.ciranda.internal.node;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Middleware;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops a peer's loop for good at its first {@link Error}, such as running out of memory. The state that the loop was changing
 * is then half changed. The other nodes recover from a node that is gone, but not from one that goes on like that.
 */
final class FailStop {
    private static final Logger LOG = LoggerFactory.getLogger(FailStop.class);

    private final CompletableFuture<Error> failure = new CompletableFuture<>();

    /** Completes, on the loop's thread, with the error that stopped it. */
    CompletableFuture<Error> failure() {
        return failure;
    }

    Loop guard(Loop loop) {
        return new GuardedLoop(loop);
    }

    /** A transport calls its endpoints on the loop's thread, but not through {@link Loop#execute}. */
    Middleware guard(Middleware middleware) {
        return new GuardedMiddleware(middleware, guard(middleware.loop()));
    }

    private void run(Runnable action) {
        if (failure.isDone()) {
            return;
        }
        try {
            action.run();
        } catch (Error e) {
            // First, since logging may fail in the same way.
            failure.complete(e);
            LOG.error("Ciranda cannot go on after this error, and leaves the grid", e);
        }
    }

    private final class GuardedLoop implements Loop {
        private final Loop loop;

        GuardedLoop(Loop loop) {
            this.loop = loop;
        }

        @Override
        public long nanos() {
            return loop.nanos();
        }

        @Override
        public long wallMicros() {
            return loop.wallMicros();
        }

        @Override
        public void execute(Runnable action) {
            loop.execute(() -> run(action));
        }

        @Override
        public Timer schedule(Duration delay, Runnable action) {
            return loop.schedule(delay, () -> run(action));
        }
    }

    private final class GuardedMiddleware implements Middleware {
        private final Middleware middleware;
        private final Loop loop;

        GuardedMiddleware(Middleware middleware, Loop loop) {
            this.middleware = middleware;
            this.loop = loop;
        }

        @Override
        public Loop loop() {
            return loop;
        }

        @Override
        public int listen(InetSocketAddress address, Supplier<Endpoint> acceptor) throws IOException {
            return middleware.listen(address, () -> new GuardedEndpoint(acceptor.get()));
        }

        @Override
        public void connect(String address, Endpoint endpoint) {
            middleware.connect(address, new GuardedEndpoint(endpoint));
        }

        @Override
        public void close() {
            middleware.close();
        }
    }

    private final class GuardedEndpoint implements Middleware.Endpoint {
        private final Middleware.Endpoint endpoint;

        GuardedEndpoint(Middleware.Endpoint endpoint) {
            this.endpoint = endpoint;
        }

        @Override
        public void opened(Middleware.Link link) {
            run(() -> endpoint.opened(link));
        }

        @Override
        public void received(ByteBuffer bytes) {
            run(() -> endpoint.received(bytes));
        }

        @Override
        public void writable() {
            run(endpoint::writable);
        }

        @Override
        public void closed(String reason) {
            run(() -> endpoint.closed(reason));
        }
    }
}
