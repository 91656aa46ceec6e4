package org.ciranda.internal.worker.code;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.ciranda.internal.blob.ChunkStore;
import org.ciranda.internal.protocol.Blob;

/** Packs a job's code into the chunk store, where it stays for later jobs. Blocks, and is thread-safe. */
public final class CodePacker {
    private record CacheKey(ClassPathEntry entry, ShippingFilter filter) {}

    private final ChunkStore chunks;
    private final Predicate<String> everyNodeHas;

    /** By loader, since a new loader may find new files at the same paths. */
    private final Map<ClassLoader, Map<CacheKey, Blob>> packed = new WeakHashMap<>();

    private final Map<Class<?>, List<Blob>> byRoot = new WeakHashMap<>();

    /** @param everyNodeHas tells from a jar's name whether every node has it, so that it need not be sent */
    public CodePacker(ChunkStore chunks, Predicate<String> everyNodeHas) {
        this.chunks = chunks;
        this.everyNodeHas = everyNodeHas;
    }

    /** The Java release that a node needs, to load the class where a function was written. */
    public static int release(Class<?> root) throws IOException {
        return ClassFiles.release(root);
    }

    /** Packs everything on the class path of a class's loader. */
    public synchronized List<Blob> seenBy(Class<?> root) throws IOException {
        List<Blob> known = byRoot.get(root);
        if (known != null) {
            return known;
        }
        List<Blob> code = new ArrayList<>();
        if (ClassPathEntry.of(root).isEmpty() && root.getClassLoader() != null) {
            code.add(chunks.add(ClassFiles.reachableFrom(root)));
        }
        for (ClassPathEntry entry : ClassPathEntry.of(root.getClassLoader())) {
            if (!everyNodeHas.test(entry.name())) {
                code.add(pack(root, entry));
            }
        }
        byRoot.put(root, checked(code));
        return code;
    }

    /** Packs the jars or folders of the given classes without their configuration, and the given paths whole. */
    public synchronized List<Blob> only(List<Class<?>> classes, List<Path> paths) throws IOException {
        List<Blob> code = new ArrayList<>();
        for (Class<?> type : classes) {
            Optional<ClassPathEntry> source = ClassPathEntry.of(type);
            code.add(source.isPresent() ? pack(type, source.get()) : chunks.add(ClassFiles.reachableFrom(type)));
        }
        for (Path path : paths) {
            code.add(chunks.add(ReproducibleJar.of(new ClassPathEntry(path), ShippingFilter.EVERYTHING)));
        }
        return checked(code.stream().distinct().toList());
    }

    private Blob pack(Class<?> root, ClassPathEntry entry) throws IOException {
        Map<CacheKey, Blob> cache = packed.computeIfAbsent(root.getClassLoader(), loader -> new HashMap<>());
        CacheKey key = new CacheKey(entry, filterFor(root, entry));
        Blob blob = cache.get(key);
        if (blob == null) {
            blob = chunks.add(ReproducibleJar.of(entry, key.filter));
            cache.put(key, blob);
        }
        return blob;
    }

    private static ShippingFilter filterFor(Class<?> root, ClassPathEntry entry) {
        if (root.getClassLoader() instanceof JobClassLoader) {
            return ShippingFilter.EVERYTHING;
        }
        if (Path.of("").toAbsolutePath().startsWith(entry.file())) {
            return ShippingFilter.CLASSES;
        }
        // A jar that has the application nested in it also has its META-INF.
        boolean own = ClassPathEntry.of(root)
                .filter(home -> entry.equals(home) || entry.equals(new ClassPathEntry(home.file())))
                .isPresent();
        return own || entry.isFolder() ? ShippingFilter.APPLICATION : ShippingFilter.LIBRARY;
    }

    private List<Blob> checked(List<Blob> code) throws IOException {
        ReproducibleJar.checkSize(code.stream().mapToLong(chunks::size).sum());
        return code;
    }
}
