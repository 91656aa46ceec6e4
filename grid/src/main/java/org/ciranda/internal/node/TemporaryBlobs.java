package org.ciranda.internal.node;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.ciranda.internal.blob.BlobFolder;
import org.jspecify.annotations.Nullable;

/**
 * The blobs' folder of a client, or of a grid of one program. It is made when the first large value comes, and deleted when the peer closes. A
 * program that is killed leaves it behind, unlocked, for the next one to delete. Thread-safe.
 */
final class TemporaryBlobs implements BlobFolder.Location, AutoCloseable {
    private static final String PREFIX = "ciranda-blobs-";
    private static final String LOCK = "lock";
    private static final String BLOBS = "blobs";

    /** Closing any channel to a file drops the process's lock on it, so we must not even try one that we hold. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path parent;
    private final Thread onExit = new Thread(this::delete, "ciranda-delete-blobs");
    private @Nullable Path root;
    private @Nullable FileChannel lock;
    private boolean closed;

    TemporaryBlobs(Path parent) {
        this.parent = parent;
    }

    @Override
    public synchronized Path get() throws IOException {
        if (closed) {
            throw new IOException("the grid is closed");
        }
        if (root == null) {
            Path made = Files.createTempDirectory(parent, PREFIX);
            HELD.add(made);
            root = made;
            lock = FileChannel.open(made.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            var unused = lock.tryLock();
            // Made last, since a folder that has it counts as abandoned unless it is locked.
            Files.createDirectory(made.resolve(BLOBS));
            deleteAbandoned(made);
            changeHooks(() -> Runtime.getRuntime().addShutdownHook(onExit));
        }
        return root.resolve(BLOBS);
    }

    @Override
    public synchronized boolean exists() {
        return root != null;
    }

    @Override
    public void close() {
        delete();
        changeHooks(() -> Runtime.getRuntime().removeShutdownHook(onExit));
    }

    private synchronized void delete() {
        closed = true;
        try {
            if (root != null && lock != null) {
                BlobFolder.deleteTree(root.resolve(BLOBS));
                lock.close();
                BlobFolder.deleteTree(root);
                HELD.remove(root);
            }
        } catch (IOException e) {
            // A thread is still writing there. The next program deletes it.
        }
    }

    private void deleteAbandoned(Path own) throws IOException {
        try (DirectoryStream<Path> others = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path other : others) {
                if (!HELD.contains(other)
                        && Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
                        && Files.isDirectory(other.resolve(BLOBS))) {
                    deleteIfAbandoned(other, own);
                }
            }
        }
    }

    private static void deleteIfAbandoned(Path folder, Path own) {
        try {
            if (Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own)) && isUnlocked(folder)) {
                BlobFolder.deleteTree(folder);
            }
        } catch (IOException | OverlappingFileLockException e) {
            // Another program is deleting it too, or another copy of this class has it.
        }
    }

    private static boolean isUnlocked(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
            return channel.tryLock() != null;
        }
    }

    private static void changeHooks(Runnable change) {
        try {
            change.run();
        } catch (IllegalStateException exiting) {
            // The hooks are running already.
        }
    }
}
