package org.ciranda.internal.blob;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.Tag;
import org.ciranda.internal.protocol.JobCode;
import org.ciranda.internal.storage.BlockingIo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches the chunks of jobs' code from other peers, each only once, and serves the chunks that are stored here. */
public final class ChunkFetcher {
    private static final Logger LOG = LoggerFactory.getLogger(ChunkFetcher.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_CONCURRENT_FETCHES = 4;

    @Tag(60)
    record FetchChunk(Bytes digest) implements Request<Chunk> {}

    record Chunk(Bytes bytes) {}

    /** Only jobs of the same site share a fetch, so that one site cannot make another's fetch fail. */
    private record FetchKey(Bytes digest, Id site) {}

    private final Messenger messenger;
    private final ChunkStore store;
    private final BlockingIo io;

    /** The downloads that wait for each chunk being fetched. */
    private final Map<FetchKey, List<Download>> inFlight = new HashMap<>();

    public ChunkFetcher(Messenger messenger, ChunkStore store, BlockingIo io) {
        this.messenger = messenger;
        this.store = store;
        this.io = io;
        messenger.serve(
                FetchChunk.class,
                (from, request, reply) -> io.call(
                        () -> store.get(request.digest),
                        chunk -> reply.send(new Chunk(Bytes.wrap(chunk))),
                        missing -> reply.refuse("it lacks a chunk")));
    }

    /** Keeps the code's chunks from being evicted until {@link #unpin}, including those that arrive later. */
    public void pin(JobCode code) {
        io.run(() -> store.pin(code.chunks()), () -> {}, ChunkFetcher::warn);
    }

    public void unpin(JobCode code) {
        io.run(() -> store.unpin(code.chunks()), () -> {}, ChunkFetcher::warn);
    }

    /** Fetches the missing chunks of pinned code. It tries the sources in order. The last must be of the job's site. */
    public void obtain(JobCode code, List<Peer> sources, Runnable done, Consumer<FetchFailure> failed) {
        List<Bytes> chunks = code.chunks();
        if (chunks.isEmpty()) {
            done.run();
        } else {
            io.call(
                    () -> store.missing(chunks),
                    missing -> new Download(missing, sources, done, failed).next(),
                    e -> failed.accept(FetchFailure.of(e)));
        }
    }

    /** @param local whether this node is at fault, as when its disk is full, rather than its sources */
    public record FetchFailure(boolean local, String reason) {
        static FetchFailure of(IOException e) {
            return new FetchFailure(true, String.valueOf(e.getMessage()));
        }
    }

    private static void warn(IOException e) {
        LOG.warn("The code cache has failed: {}", e.getMessage());
    }

    private final class Download {
        private final Deque<Bytes> missing;
        private final Deque<Peer> sources;
        private final Id site;
        private final Runnable done;
        private final Consumer<FetchFailure> failed;
        private int awaited;
        private boolean ended;

        Download(List<Bytes> missing, List<Peer> sources, Runnable done, Consumer<FetchFailure> failed) {
            this.missing = new ArrayDeque<>(missing);
            this.sources = new ArrayDeque<>(sources);
            this.site = sources.get(sources.size() - 1).site();
            this.done = done;
            this.failed = failed;
        }

        void next() {
            while (!ended && awaited < MAX_CONCURRENT_FETCHES && !missing.isEmpty()) {
                Bytes digest = missing.remove();
                awaited++;
                List<Download> waiters =
                        inFlight.computeIfAbsent(new FetchKey(digest, site), unused -> new ArrayList<>());
                waiters.add(this);
                if (waiters.size() == 1) {
                    ask(digest);
                }
            }
            if (!ended && awaited == 0) {
                ended = true;
                done.run();
            }
        }

        private void ask(Bytes digest) {
            Peer source = sources.element();
            messenger.ask(source, new FetchChunk(digest), TIMEOUT, chunk -> storeChunk(digest, chunk), failure -> {
                if (sources.size() == 1 && source.equals(sources.element())) {
                    notifyWaiters(
                            digest, waiter -> waiter.fail(new FetchFailure(false, source + ": " + failure.reason())));
                } else {
                    sources.remove(source);
                    ask(digest);
                }
            });
        }

        private void storeChunk(Bytes digest, Chunk chunk) {
            io.run(
                    () -> store.put(digest, chunk.bytes.array()),
                    () -> notifyWaiters(digest, Download::arrived),
                    e -> notifyWaiters(digest, waiter -> waiter.fail(FetchFailure.of(e))));
        }

        private void notifyWaiters(Bytes digest, Consumer<Download> action) {
            requireNonNull(inFlight.remove(new FetchKey(digest, site))).forEach(action);
        }

        private void arrived() {
            awaited--;
            next();
        }

        private void fail(FetchFailure failure) {
            if (!ended) {
                ended = true;
                failed.accept(failure);
            }
        }
    }
}
