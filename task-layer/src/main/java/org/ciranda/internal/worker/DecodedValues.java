package org.ciranda.internal.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.ciranda.internal.blob.BlobPins;
import org.ciranda.internal.codec.ValueCodec;
import org.ciranda.internal.protocol.Blob;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.internal.protocol.RefValue;
import org.jspecify.annotations.Nullable;

/** The refs' values that one JVM has decoded. It keeps them for later tasks and jobs, while it has room. Thread-safe. */
final class DecodedValues {
    private static final int HEAP_SHARE = 3;

    /** @param scope the values' class loader; or their codec, which is one job's, if they have refs that are bound to that job */
    private record Key(RefId ref, Object scope) {}

    private record Decoded(RefValue encoded, @Nullable Object value) {}

    private final Cache<Key, Decoded> cache = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .softValues()
            .expireAfterAccess(BlobPins.REF_LINGER)
            .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_SHARE)
            .weigher((Key key, Decoded decoded) -> Ints.saturatedCast(Limits.weigh(decoded.encoded.value())
                    + Blob.totalSize(Envelope.of(decoded.encoded.value()).content())))
            .build();

    /** The encoded form of a value that {@link #decode} would not have to read. */
    Optional<RefValue> find(RefId ref, ValueCodec codec) {
        return Stream.of(codec.loader(), codec)
                .map(scope -> usable(new Key(ref, scope)))
                .flatMap(Optional::stream)
                .findFirst()
                .map(Decoded::encoded);
    }

    @Nullable
    Object decode(RefValue encoded, ValueCodec codec) throws IOException {
        Key key = new Key(encoded.ref(), Envelope.refsOf(encoded.value()).isEmpty() ? codec.loader() : codec);
        try {
            return cache.get(key, () -> new Decoded(encoded, codec.decode(encoded))).value;
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e.getCause());
        }
    }

    /** A class loader or a job's codec is no longer in use. */
    void forget(Object scope) {
        cache.asMap().keySet().removeIf(key -> key.scope == scope);
    }

    /** The node deletes a shared file that no task has asked it for in a long time. */
    private Optional<Decoded> usable(Key key) {
        Decoded decoded = cache.getIfPresent(key);
        if (decoded != null && decoded.value instanceof Path path && !Files.exists(path)) {
            cache.invalidate(key);
            return Optional.empty();
        }
        return Optional.ofNullable(decoded);
    }
}
