package org.ciranda.internal.codec;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.ciranda.internal.blob.BlobFolder;
import org.ciranda.internal.protocol.Blob;

/**
 * A shared file or folder, as blobs. The first blob lists the files and holds the small ones. Each large file is a blob of its own, and
 * is given its name by a hard link, so a machine has its bytes only once.
 */
final class SharedFiles {
    private static final int END = 0;
    private static final int FOLDER = 1;
    private static final int SMALL_FILE = 2;
    private static final int LARGE_FILE = 3;

    private SharedFiles() {}

    /** Copies the files, following links. Each blob that it returns has been adopted once. */
    static List<Blob> pack(Path root, ValueStore store) throws IOException {
        List<Blob> blobs = new ArrayList<>();
        try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> paths = tree.sorted().toList();
            String rootName = Objects.toString(root.toAbsolutePath().normalize().getFileName(), "root");
            Blob listing = store.write(out -> {
                DataOutputStream data = new DataOutputStream(out);
                for (Path path : paths) {
                    list(
                            path,
                            Joiner.on('/')
                                    .join(Path.of(rootName)
                                            .resolve(root.relativize(path).toString())),
                            data,
                            store,
                            blobs);
                }
                data.write(END);
            });
            return Stream.concat(Stream.of(listing), blobs.stream()).toList();
        } catch (IOException | UncheckedIOException e) {
            store.release(blobs, List.of());
            throw e instanceof UncheckedIOException unchecked ? requireNonNull(unchecked.getCause()) : (IOException) e;
        }
    }

    /** Puts the files together, or mends them if an earlier reader has. Several processes may do this at once. */
    static Path unpack(List<Blob> blobs, ValueStore store) throws IOException {
        Path folder = store.folder().unpackedPathOf(blobs.get(0));
        Iterator<Blob> large = blobs.subList(1, blobs.size()).iterator();
        Path root = null;
        try (DataInputStream in =
                new DataInputStream(store.read(blobs.subList(0, 1)).openBufferedStream())) {
            for (int kind; (kind = in.readByte()) != END; ) {
                Path path = folder.resolve(in.readUTF()).normalize();
                if (!path.startsWith(folder)) {
                    throw new IOException("it names a file outside itself");
                }
                root = root == null ? path : root;
                Files.createDirectories(kind == FOLDER ? path : requireNonNull(path.getParent()));
                if (kind != FOLDER) {
                    boolean executable = in.readBoolean();
                    Path temporary =
                            folder.resolveSibling(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE) + ".tmp");
                    if (kind == SMALL_FILE
                            ? write(in.readNBytes(in.readInt()), path, temporary)
                            : link(store.checkedFile(large.next()), path, temporary)) {
                        boolean unused = temporary.toFile().setReadOnly()
                                && executable
                                && temporary.toFile().setExecutable(true);
                        Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
                        // Renaming one link of a file to another does nothing.
                        BlobFolder.deleteTree(temporary);
                    }
                }
            }
        }
        return requireNonNull(root);
    }

    private static void list(Path path, String name, DataOutputStream out, ValueStore store, List<Blob> large)
            throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isDirectory() && !attributes.isRegularFile()) {
            throw new IOException(path + " is neither a file nor a folder");
        }
        int kind = attributes.isDirectory() ? FOLDER : attributes.size() < Blob.PIECE_BYTES ? SMALL_FILE : LARGE_FILE;
        out.write(kind);
        out.writeUTF(name);
        if (kind != FOLDER) {
            out.writeBoolean(Files.isExecutable(path));
        }
        if (kind == SMALL_FILE) {
            byte[] bytes = Files.readAllBytes(path);
            out.writeInt(bytes.length);
            out.write(bytes);
        } else if (kind == LARGE_FILE) {
            large.add(store.write(blob -> Files.copy(path, blob)));
        }
    }

    /** Returns false if the file is right already. */
    private static boolean write(byte[] bytes, Path file, Path temporary) throws IOException {
        if (Files.exists(file) && Files.size(file) == bytes.length && Arrays.equals(Files.readAllBytes(file), bytes)) {
            return false;
        }
        Files.write(temporary, bytes);
        return true;
    }

    /** Returns false if the file is right already. */
    private static boolean link(Path blob, Path file, Path temporary) throws IOException {
        if (Files.exists(file) && Files.isSameFile(blob, file)) {
            return false;
        }
        Files.createLink(temporary, blob);
        return true;
    }
}
