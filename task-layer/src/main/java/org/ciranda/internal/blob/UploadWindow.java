package org.ciranda.internal.blob;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.ResettableTimer;
import org.ciranda.internal.blob.BlobMessages.PieceReceived;

/** Bounds the pieces that a peer has read and that have not yet arrived, however many nodes ask it at once. */
final class UploadWindow {
    private static final int MAX_PIECES = 16;

    /** A piece that is not acknowledged in this time, over a link that is not busy, has been lost. */
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private record Upload(Peer to, long since) {}

    private record Waiting(Peer to, BooleanSupplier send) {}

    private final Messenger messenger;
    private final Deque<Upload> uploads = new ArrayDeque<>();
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final ResettableTimer timer;

    UploadWindow(Messenger messenger) {
        this.messenger = messenger;
        this.timer = new ResettableTimer(messenger.loop(), this::expire);
        messenger.on(PieceReceived.class, (from, received) -> finished(from));
    }

    /** @param send runs when there is room, and returns whether the piece is still wanted */
    void add(Peer to, BooleanSupplier send) {
        waiting.add(new Waiting(to, send));
        sendWaiting();
    }

    void finished(Peer to) {
        uploads.stream().filter(upload -> upload.to.equals(to)).findFirst().ifPresent(uploads::remove);
        sendWaiting();
    }

    void close() {
        timer.close();
    }

    private void expire() {
        uploads.removeIf(upload ->
                messenger.loop().nanos() - upload.since >= TIMEOUT.toNanos() && !messenger.isBusyWith(upload.to));
        sendWaiting();
    }

    private void sendWaiting() {
        while (uploads.size() < MAX_PIECES && !waiting.isEmpty()) {
            Waiting next = waiting.remove();
            if (next.send.getAsBoolean()) {
                uploads.add(new Upload(next.to, messenger.loop().nanos()));
            }
        }
        if (!uploads.isEmpty() && !timer.isSet()) {
            timer.after(TIMEOUT);
        }
    }
}
