package org.ciranda.internal.worker.code;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.ciranda.internal.protocol.Limits;

/** Makes a jar whose bytes depend on its files alone, so that the same code has the same hash wherever it is packed. */
final class ReproducibleJar {
    private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);
    private static final Pattern SIGNATURE = Pattern.compile("META-INF/[^/]*\\.(SF|RSA|DSA|EC)");

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final ZipOutputStream zip = new ZipOutputStream(bytes);

    static byte[] of(ClassPathEntry entry, ShippingFilter filter) throws IOException {
        if (entry.inner().isEmpty()) {
            return entry.isFolder() ? ofFolder(entry.file(), filter) : filtered(entry.file(), filter);
        }
        try (FileSystem outer = FileSystems.newFileSystem(entry.file())) {
            Path inner = outer.getPath(entry.inner());
            return entry.isFolder() ? ofFolder(inner, filter) : filtered(inner, filter);
        }
    }

    void add(String name, InputStream content) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(NO_TIME);
        zip.putNextEntry(entry);
        byte[] buffer = new byte[1 << 14];
        for (int read; (read = content.read(buffer)) >= 0; ) {
            zip.write(buffer, 0, read);
            checkSize(bytes.size());
        }
    }

    byte[] finish() throws IOException {
        zip.close();
        return bytes.toByteArray();
    }

    static void checkSize(long size) throws IOException {
        if (size > Limits.CODE_BYTES) {
            throw new IOException("it is larger than the limit of " + (Limits.CODE_BYTES >> 20)
                    + " MB; name what is needed with code(...)");
        }
    }

    private static byte[] ofFolder(Path folder, ShippingFilter filter) throws IOException {
        ReproducibleJar jar = new ReproducibleJar();
        for (Map.Entry<String, Path> file : filesIn(folder, filter).entrySet()) {
            try (InputStream in = Files.newInputStream(file.getValue())) {
                jar.add(file.getKey(), in);
            }
        }
        return jar.finish();
    }

    private static Map<String, Path> filesIn(Path folder, ShippingFilter filter) throws IOException {
        Map<String, Path> files = new TreeMap<>();
        Path root = folder.toRealPath();
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path below, BasicFileAttributes attributes) {
                // Classes can only be in folders whose names are valid packages. This avoids walking a whole home
                // directory.
                boolean skip = filter == ShippingFilter.CLASSES
                        && !below.equals(root)
                        && !String.valueOf(below.getFileName()).codePoints().allMatch(Character::isJavaIdentifierPart);
                return skip ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                String name = root.relativize(file).toString().replace(File.separatorChar, '/');
                if (filter.test(name) && Files.isRegularFile(file)) {
                    files.put(name, file);
                }
                return FileVisitResult.CONTINUE;
            }

            /** The class loader cannot read it either. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) {
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }

    /** A jar with nothing to filter out is sent unchanged. */
    private static byte[] filtered(Path path, ShippingFilter filter) throws IOException {
        checkSize(Files.size(path));
        try (FileSystem jar = FileSystems.newFileSystem(path)) {
            Map<String, Path> files = filesIn(jar.getPath("/"), ShippingFilter.EVERYTHING);
            if (files.keySet().stream().allMatch(filter)) {
                return Files.readAllBytes(path);
            }
            ReproducibleJar kept = new ReproducibleJar();
            for (Map.Entry<String, Path> file : files.entrySet()) {
                if (filter.test(file.getKey())
                        && !SIGNATURE.matcher(file.getKey()).matches()) {
                    try (InputStream in = Files.newInputStream(file.getValue())) {
                        kept.add(file.getKey(), in);
                    }
                }
            }
            return kept.finish();
        }
    }
}
