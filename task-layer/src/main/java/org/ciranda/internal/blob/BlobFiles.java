package org.ciranda.internal.blob;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.protocol.Blob;

/** The files in which a peer has its blobs, each named by its digest. Every method blocks. */
public interface BlobFiles {
    /** The size of each blob's file. Whatever else an earlier process has left is deleted. */
    Map<String, Long> list() throws IOException;

    /** -1 if there is no such file. */
    long size(String name) throws IOException;

    /** Gives fewer bytes at the end of the file. */
    byte[] read(String name, long offset, int length) throws IOException;

    /** Makes the file if need be. It does not wait for the disk. */
    void write(String name, long offset, byte[] bytes) throws IOException;

    void rename(String from, String to) throws IOException;

    /** Returns once a power failure cannot lose the file. */
    void sync(String name) throws IOException;

    void delete(String name) throws IOException;

    /** Reads a blob's whole file, and gives its manifest if it has the right bytes. */
    default Optional<Manifest> check(Bytes digest) throws IOException {
        long size = size(digest.hex());
        Manifest.Builder manifest = new Manifest.Builder();
        for (long offset = 0; offset < size; offset += Blob.PIECE_BYTES) {
            manifest.write(read(digest.hex(), offset, (int) Math.min(Blob.PIECE_BYTES, size - offset)));
        }
        return Optional.of(manifest.build()).filter(found -> size >= 0 && found.describes(digest));
    }
}
