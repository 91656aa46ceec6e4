package org.ciranda.internal.blob;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Failure;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.internal.blob.BlobMessages.PieceReceived;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.FetchFailure;

/** This peer's downloads. There is one for each blob, however many want it, and together they hold a bounded number of pieces. */
final class BlobFetcher {
    private static final Duration TIMEOUT = Duration.ofSeconds(4);

    /** For how long a peer that did not answer is tried last. */
    private static final Duration SILENCE = Duration.ofSeconds(30);

    private static final int MAX_PIECES_IN_FLIGHT = 16;

    private final Messenger messenger;
    private final BlobStore store;
    private final Optional<BlobDirectory> directory;
    private final Map<Bytes, Download> downloads = new HashMap<>();
    private final Map<Peer, Long> silentSince = new HashMap<>();
    private final Deque<Consumer<Runnable>> waitingForRoom = new ArrayDeque<>();
    private int piecesInFlight;
    private boolean starting;

    BlobFetcher(Messenger messenger, BlobStore store, Optional<BlobDirectory> directory) {
        this.messenger = messenger;
        this.store = store;
        this.directory = directory;
    }

    /** Of a pinned blob. The waiter may be called before this returns. */
    void fetch(Blob blob, List<Peer> sources, FetchPlan plan, Download.Waiter waiter) {
        BlobStore.Entry entry = store.find(blob.digest());
        if (entry != null && entry.checked) {
            waiter.accept(Optional.empty());
            return;
        } else if (!Manifest.isDigest(blob.digest())) {
            waiter.accept(Optional.of(new FetchFailure(FetchFailure.Kind.MISSING, "there is no such blob")));
            return;
        }
        Download running = downloads.get(blob.digest());
        Download download = running != null ? running : new Download(this, store, blob, plan);
        download.join(
                sources.stream()
                        .filter(peer -> !peer.id().equals(messenger.self().id()))
                        .toList(),
                waiter);
        if (running == null) {
            downloads.put(blob.digest(), download);
            download.start();
        }
    }

    Optional<Download> downloadOf(Bytes digest) {
        return Optional.ofNullable(downloads.get(digest));
    }

    void ended(Bytes digest) {
        downloads.remove(digest);
    }

    void findSwarm(Blob blob, Consumer<List<Peer>> hinted) {
        Consumer<List<Peer>> others = hints -> hinted.accept(hints.stream()
                .filter(peer -> !peer.id().equals(messenger.self().id()))
                .toList());
        directory.ifPresentOrElse(ring -> ring.join(blob, others), () -> hinted.accept(List.of()));
    }

    boolean isSilent(Peer peer) {
        silentSince.values().removeIf(since -> messenger.loop().nanos() - since > SILENCE.toNanos());
        return silentSince.containsKey(peer);
    }

    <R extends Record> void ask(Peer source, Request<R> request, Consumer<R> answered, Consumer<Failure> failed) {
        messenger.ask(
                source,
                request,
                TIMEOUT,
                reply -> {
                    silentSince.remove(source);
                    answered.accept(reply);
                },
                failure -> {
                    if (failure.kind() != Failure.Kind.REFUSED) {
                        silentSince.put(source, messenger.loop().nanos());
                    }
                    failed.accept(failure);
                });
    }

    void acknowledge(Peer source) {
        messenger.tell(source, new PieceReceived());
    }

    /** The action is given what it must run once its piece is out of memory. */
    void whenRoomForPiece(Consumer<Runnable> action) {
        waitingForRoom.add(action);
        startWaiting();
    }

    private void startWaiting() {
        if (starting) {
            return;
        }
        starting = true;
        while (piecesInFlight < MAX_PIECES_IN_FLIGHT && !waitingForRoom.isEmpty()) {
            piecesInFlight++;
            waitingForRoom.remove().accept(() -> {
                piecesInFlight--;
                startWaiting();
            });
        }
        starting = false;
    }
}
