package org.ciranda.internal.storage;

import java.io.IOException;
import java.util.List;

/** Counts the files that are written and deleted through it against a budget. It refuses nothing. */
public final class MeteredStorage implements Storage {

    /** File systems give out whole blocks, which matters for many small files. */
    private static final int BLOCK_BYTES = 4096;

    private final Storage storage;
    private final Budget budget;

    public MeteredStorage(Storage storage, Budget budget) {
        this.storage = storage;
        this.budget = budget;
    }

    /** Counts a file that was there before. */
    public void count(String name) throws IOException {
        budget.use(space(name));
    }

    @Override
    public List<String> list(String folder) throws IOException {
        return storage.list(folder);
    }

    @Override
    public long size(String name) throws IOException {
        return storage.size(name);
    }

    @Override
    public byte[] read(String name, long offset, int length) throws IOException {
        return storage.read(name, offset, length);
    }

    @Override
    public void append(String name, long offset, byte[] bytes) throws IOException {
        change(name, () -> storage.append(name, offset, bytes));
    }

    @Override
    public void overwrite(String name, long offset, byte[] bytes) throws IOException {
        storage.overwrite(name, offset, bytes);
    }

    @Override
    public void replace(String name, byte[] bytes) throws IOException {
        change(name, () -> storage.replace(name, bytes));
    }

    @Override
    public void move(String from, String to) throws IOException {
        change(from, () -> change(to, () -> storage.move(from, to)));
    }

    @Override
    public void delete(String name) throws IOException {
        change(name, () -> storage.delete(name));
    }

    private void change(String name, BlockingIo.Action change) throws IOException {
        long before = space(name);
        try {
            change.run();
        } finally {
            budget.use(space(name) - before);
        }
    }

    private long space(String name) throws IOException {
        return (storage.size(name) + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    }
}
