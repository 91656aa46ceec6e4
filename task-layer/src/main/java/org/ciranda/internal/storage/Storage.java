package org.ciranda.internal.storage;

import java.io.IOException;
import java.util.List;

/**
 * Named files that survive the node. Every method blocks, so the loop reaches them through {@link BlockingIo}. A write
 * that returns is on the disk; one that fails, or is cut short by a power failure, may leave any part of an append.
 */
public interface Storage {
    /** The names in a folder, sorted. */
    List<String> list(String folder) throws IOException;

    /** 0 if there is no such file. */
    long size(String name) throws IOException;

    /** Reads exactly that many bytes. */
    byte[] read(String name, long offset, int length) throws IOException;

    /** Cuts a file to {@code offset} bytes, and writes after them. */
    void append(String name, long offset, byte[] bytes) throws IOException;

    /** Changes a few bytes in place, without waiting for the disk. A power failure may undo this, whole, until the next append. */
    void overwrite(String name, long offset, byte[] bytes) throws IOException;

    /** Writes a whole file, or leaves the old one as it was. */
    void replace(String name, byte[] bytes) throws IOException;

    /** Puts one file in the place of another of the same folder, in one step. */
    void move(String from, String to) throws IOException;

    void delete(String name) throws IOException;

    default byte[] read(String name) throws IOException {
        return read(name, 0, Math.toIntExact(size(name)));
    }
}
