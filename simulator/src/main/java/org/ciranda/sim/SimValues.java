package org.ciranda.sim;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.blob.NewBlob;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.RefId;

/** Makes and reads simulated values on one machine, as a program or a worker does with real ones. */
record SimValues(SimBlobFiles files) {
    /** Hands a new blob to its peer. */
    interface Adopter {
        void adopt(NewBlob blob, Runnable done, Consumer<String> failed);
    }

    /** The same seed gives the same bytes. The pieces of a large blob are alike, which saves memory and nothing else. */
    NewBlob blob(long seed, long size) {
        byte[] piece = new byte[(int) Math.min(size, Blob.PIECE_BYTES)];
        new SplittableRandom(seed).nextBytes(piece);
        return files.create(
                size, offset -> size - offset >= piece.length ? piece : Arrays.copyOf(piece, (int) (size - offset)));
    }

    /** A plain value, with a blob of so many bytes unless that is 0, and with refs. */
    void encode(
            Bytes plain,
            long blobBytes,
            List<RefId> refs,
            Adopter adopter,
            Consumer<Bytes> encoded,
            Consumer<String> failed) {
        if (blobBytes == 0) {
            encoded.accept(new Envelope(List.of(), plain, List.of(), List.of(), refs, false).toBytes());
            return;
        }
        NewBlob blob = blob(plain.hashCode(), blobBytes);
        Envelope envelope = new Envelope(List.of(blob.manifest().blob()), plain, List.of(), List.of(), refs, false);
        adopter.adopt(blob, () -> encoded.accept(envelope.toBytes()), failed);
    }

    /** The first of a value's blobs whose file is missing or damaged. */
    Optional<Blob> unreadable(Bytes value) {
        return Envelope.blobsOf(value).stream()
                .filter(blob -> !files.isWhole(blob))
                .findFirst();
    }
}
