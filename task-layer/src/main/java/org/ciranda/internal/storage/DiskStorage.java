package org.ciranda.internal.storage;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.ciranda.internal.os.Platform;

/** Files under a folder, which only their owner can read. */
public final class DiskStorage implements Storage {
    private static final String TEMPORARY = ".tmp";

    /** The JDK keeps, for each thread, a native buffer as large as its largest read or write. */
    private static final int SLICE = 1 << 20;

    private final Path root;

    public DiskStorage(Path root) {
        this.root = root;
    }

    @Override
    public List<String> list(String folder) throws IOException {
        if (!Files.isDirectory(root.resolve(folder))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(root.resolve(folder))) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> !name.endsWith(TEMPORARY))
                    .sorted()
                    .toList();
        }
    }

    @Override
    public long size(String name) throws IOException {
        return Files.notExists(root.resolve(name)) ? 0 : Files.size(root.resolve(name));
    }

    @Override
    public byte[] read(String name, long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        try (FileChannel file = FileChannel.open(root.resolve(name))) {
            for (int done = 0; done < length; ) {
                int read = file.read(ByteBuffer.wrap(bytes, done, Math.min(SLICE, length - done)), offset + done);
                if (read < 0) {
                    throw new EOFException(name + " is shorter than it should be");
                }
                done += read;
            }
        }
        return bytes;
    }

    @Override
    public void append(String name, long offset, byte[] bytes) throws IOException {
        write(root.resolve(name), offset, bytes);
    }

    @Override
    public void overwrite(String name, long offset, byte[] bytes) throws IOException {
        try (FileChannel file = FileChannel.open(root.resolve(name), StandardOpenOption.WRITE)) {
            writeAll(file, offset, bytes);
        }
    }

    @Override
    public void replace(String name, byte[] bytes) throws IOException {
        Path target = root.resolve(name).toAbsolutePath();
        Path folder = requireNonNull(target.getParent());
        if (!Files.isDirectory(folder)) {
            Platform.CURRENT.createPrivateFolder(folder);
            Platform.CURRENT.syncFolder(requireNonNull(folder.getParent()));
        }
        Path temporary = Files.createTempFile(folder, "", TEMPORARY);
        try {
            write(temporary, 0, bytes);
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
        Platform.CURRENT.syncFolder(folder);
    }

    @Override
    public void move(String from, String to) throws IOException {
        Path target = root.resolve(to).toAbsolutePath();
        Files.move(root.resolve(from), target, StandardCopyOption.ATOMIC_MOVE);
        Platform.CURRENT.syncFolder(requireNonNull(target.getParent()));
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(root.resolve(name));
    }

    private static void write(Path path, long offset, byte[] bytes) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
            file.truncate(offset);
            writeAll(file, offset, bytes);
            file.force(false);
        }
    }

    private static void writeAll(FileChannel file, long offset, byte[] bytes) throws IOException {
        for (int done = 0; done < bytes.length; ) {
            done += file.write(ByteBuffer.wrap(bytes, done, Math.min(SLICE, bytes.length - done)), offset + done);
        }
    }
}
