package org.ciranda.internal.blob;

import com.google.common.io.ByteStreams;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.ciranda.comm.Bytes;
import org.ciranda.internal.os.Platform;
import org.ciranda.internal.protocol.Blob;

/** Blobs' files in a real folder, which a node shares with its workers. Thread-safe. */
public final class BlobFolder implements BlobFiles {
    private static final Pattern BLOB = Pattern.compile("\\p{XDigit}{64,66}");
    private static final Pattern TEMPORARY = Pattern.compile("\\d+\\.tmp");
    private static final String UNPACKED = ".files";
    private static final int BUFFER_BYTES = 64 << 10;

    private final Location location;

    /** Gives the folder, which it may make when it is first asked. */
    public interface Location {
        Path get() throws IOException;

        /** False if it is yet to be made. */
        default boolean exists() {
            return true;
        }
    }

    public BlobFolder(Location location) {
        this.location = location;
    }

    public Path path() throws IOException {
        return location.get();
    }

    public Path pathOf(Blob blob) throws IOException {
        return path().resolve(blob.digest().hex());
    }

    /** Where the files that a blob lists may be put together. That folder is deleted with the blob. */
    public Path unpackedPathOf(Blob blob) throws IOException {
        return path().resolve(blob.digest().hex() + UNPACKED);
    }

    public Writer newBlob() throws IOException {
        return new Writer(Files.createTempFile(path(), "", ".tmp"));
    }

    static boolean isTemporary(String name) {
        return TEMPORARY.matcher(name).matches();
    }

    @Override
    public Map<String, Long> list() throws IOException {
        Map<String, Long> sizes = new TreeMap<>();
        if (!location.exists()) {
            return sizes;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(path())) {
            for (Path file : files) {
                String name = String.valueOf(file.getFileName());
                if (BLOB.matcher(name).matches()) {
                    sizes.put(name, Files.size(file));
                } else {
                    deleteTree(file);
                }
            }
        }
        return sizes;
    }

    @Override
    public long size(String name) throws IOException {
        Path file = path().resolve(name);
        return Files.exists(file) ? Files.size(file) : -1;
    }

    @Override
    public byte[] read(String name, long offset, int length) throws IOException {
        try (FileChannel file = FileChannel.open(path().resolve(name))) {
            byte[] bytes = new byte[(int) Math.max(0, Math.min(length, file.size() - offset))];
            ByteStreams.readFully(Channels.newInputStream(file.position(offset)), bytes);
            return bytes;
        }
    }

    @Override
    public void write(String name, long offset, byte[] bytes) throws IOException {
        try (FileChannel file =
                FileChannel.open(path().resolve(name), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            Channels.newOutputStream(file.position(offset)).write(bytes);
        }
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(path().resolve(from), path().resolve(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void sync(String name) throws IOException {
        Path path = path().resolve(name);
        // Windows syncs only what is open for writing, and a shared file is read-only.
        try (FileChannel file =
                FileChannel.open(path, Files.isWritable(path) ? StandardOpenOption.WRITE : StandardOpenOption.READ)) {
            file.force(false);
        }
        Platform.CURRENT.syncFolder(path());
    }

    @Override
    public void delete(String name) throws IOException {
        deleteTree(path().resolve(name + UNPACKED));
        deleteTree(path().resolve(name));
    }

    /** Reuses one small buffer, since a worker checks every value that it reads. */
    @Override
    public Optional<Manifest> check(Bytes digest) throws IOException {
        Manifest.Builder manifest = new Manifest.Builder();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(path().resolve(digest.hex()))) {
            for (int read; (read = in.read(buffer)) >= 0; ) {
                manifest.write(buffer, 0, read);
            }
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
        return Optional.of(manifest.build()).filter(found -> found.describes(digest));
    }

    /** Unlike {@code Files.delete}, {@code File.delete} removes a read-only file on Windows too. */
    public static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                for (Path child : children) {
                    deleteTree(child);
                }
            }
        }
        if (!path.toFile().delete()) {
            Files.deleteIfExists(path);
        }
    }

    /** Writes one new blob. Closed without {@link #finish}, it leaves nothing. */
    public static final class Writer extends OutputStream {
        private final Path file;
        private final OutputStream out;
        private final Manifest.Builder manifest = new Manifest.Builder();
        private boolean finished;

        private Writer(Path file) throws IOException {
            this.file = file;
            this.out = new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES);
        }

        @Override
        public void write(int octet) throws IOException {
            write(new byte[] {(byte) octet}, 0, 1);
        }

        /** In slices, since the JDK keeps a native buffer as large as a thread's largest write. */
        @Override
        public void write(byte[] bytes, int from, int count) throws IOException {
            for (int done = 0; done < count; done += BUFFER_BYTES) {
                int length = Math.min(BUFFER_BYTES, count - done);
                manifest.write(bytes, from + done, length);
                out.write(bytes, from + done, length);
            }
        }

        public NewBlob finish() throws IOException {
            out.close();
            finished = true;
            return new NewBlob(String.valueOf(file.getFileName()), manifest.build());
        }

        @Override
        public void close() throws IOException {
            try (out) {
                if (!finished) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
