package org.ciranda.internal.storage;

import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file of one record that can be made again from another file. So one that cannot be read counts as missing. Blocks. */
public final class DerivedFile<T extends Record> {

    private static final Logger LOG = LoggerFactory.getLogger(DerivedFile.class);

    private final Storage storage;
    private final String name;
    private final FileFormat format;
    private final Class<T> type;

    public DerivedFile(Storage storage, String name, FileFormat format, Class<T> type) {
        this.storage = storage;
        this.name = name;
        this.format = format;
        this.type = type;
    }

    public boolean exists() throws IOException {
        return storage.size(name) > 0;
    }

    public Optional<T> read() {
        try {
            return exists() ? Optional.of(format.decode(storage.read(name), name, type)) : Optional.empty();
        } catch (IOException e) {
            LOG.warn("{}. It will be made again", e.getMessage());
            return Optional.empty();
        }
    }

    /** A write that fails leaves the older file, which only costs time. */
    public void write(T value) {
        try {
            storage.replace(name, format.encode(value));
        } catch (IOException e) {
            LOG.debug("Could not write {}: {}", name, e.getMessage());
        }
    }

    public void delete() throws IOException {
        storage.delete(name);
    }
}
