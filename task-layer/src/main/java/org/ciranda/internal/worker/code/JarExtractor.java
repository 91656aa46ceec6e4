package org.ciranda.internal.worker.code;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.internal.blob.ChunkStore;
import org.ciranda.internal.os.Platform;
import org.ciranda.internal.protocol.Blob;

/** Puts a job's code together from its chunks, as jars in a folder of their own, for a class loader to read. */
public final class JarExtractor implements RefCountedCache.Lifecycle<List<Blob>, List<Path>> {
    private final ChunkStore chunks;
    private final Path scratch;

    public JarExtractor(ChunkStore chunks, Path scratch) {
        this.chunks = chunks;
        this.scratch = scratch;
    }

    @Override
    public List<Path> create(List<Blob> code) throws IOException {
        if (code.isEmpty()) {
            return List.of();
        }
        Platform.CURRENT.createPrivateFolder(scratch);
        Path folder = Files.createTempDirectory(scratch, "code");
        List<Path> jars = new ArrayList<>();
        try {
            for (Blob blob : code) {
                jars.add(folder.resolve(jars.size() + ".jar"));
                try (OutputStream out = Files.newOutputStream(Iterables.getLast(jars))) {
                    chunks.copy(blob, out);
                }
            }
        } catch (IOException e) {
            destroy(code, jars);
            throw e;
        }
        return jars;
    }

    @Override
    public void destroy(List<Blob> code, List<Path> jars) throws IOException {
        if (!jars.isEmpty()) {
            MoreFiles.deleteRecursively(requireNonNull(jars.get(0).getParent()), RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
