package org.ciranda.internal.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Files in memory, for a client and for {@code Grid.local()}, which leave nothing behind. Thread-safe. */
public class MemoryStorage implements Storage {
    private final NavigableMap<String, ByteBuffer> files = new TreeMap<>();

    @Override
    public synchronized List<String> list(String folder) {
        String prefix = folder + "/";
        return files.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    /** The names of all its files, sorted. */
    public synchronized List<String> names() {
        return List.copyOf(files.keySet());
    }

    @Override
    public synchronized long size(String name) {
        return files.getOrDefault(name, ByteBuffer.allocate(0)).position();
    }

    @Override
    public synchronized byte[] read(String name, long offset, int length) throws IOException {
        ByteBuffer file = files.get(name);
        if (file == null || offset + length > file.position()) {
            throw new NoSuchFileException(name);
        }
        byte[] bytes = new byte[length];
        file.get((int) offset, bytes);
        return bytes;
    }

    @Override
    public synchronized void append(String name, long offset, byte[] bytes) throws IOException {
        ByteBuffer file = files.getOrDefault(name, ByteBuffer.allocate(0));
        int size = Math.toIntExact(offset + bytes.length);
        if (size > file.capacity()) {
            file = ByteBuffer.allocate(Math.max(size, 2 * file.capacity())).put(file.flip());
        }
        files.put(name, file.position((int) offset).put(bytes));
    }

    @Override
    public synchronized void overwrite(String name, long offset, byte[] bytes) throws IOException {
        if (offset + bytes.length > size(name)) {
            throw new NoSuchFileException(name);
        }
        requireNonNull(files.get(name)).put((int) offset, bytes);
    }

    @Override
    public synchronized void replace(String name, byte[] bytes) throws IOException {
        files.put(name, ByteBuffer.wrap(bytes).position(bytes.length));
    }

    @Override
    public synchronized void move(String from, String to) throws IOException {
        ByteBuffer file = files.remove(from);
        if (file == null) {
            throw new NoSuchFileException(from);
        }
        files.put(to, file);
    }

    @Override
    public synchronized void delete(String name) {
        files.remove(name);
    }
}
