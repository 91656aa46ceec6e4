package org.ciranda.internal.blob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.storage.DiskStorage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChunkStoreTest {
    @Test
    void aChunkThatWasDeletedFromTheCacheIsStoredAgain(@TempDir Path home) throws IOException {
        ChunkStore store = new ChunkStore(new DiskStorage(home), Long.MAX_VALUE);
        byte[] code = new byte[10_000];
        Blob blob = store.add(code);

        Files.delete(home.resolve("chunks").resolve(blob.chunks().get(0).hex()));
        assertThatIOException().isThrownBy(() -> store.read(blob));

        assertThat(store.missing(blob.chunks())).isEqualTo(blob.chunks());
        assertThat(store.read(store.add(code))).isEqualTo(code);
    }
}
