package org.ciranda.internal.worker.code;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads class files through their loader, the only way to get those of {@code java Main.java} and JShell. */
final class ClassFiles {
    private static final Pattern TYPE_IN_DESCRIPTOR = Pattern.compile("L([^;<()\\[]+)[;<]");
    private static final int MAJOR_VERSION_OFFSET = 44;

    private ClassFiles() {}

    /** The Java release that a class was compiled for; 0 if it cannot be read. */
    static int release(Class<?> type) throws IOException {
        byte[] file = read(type.getClassLoader(), type.getName().replace('.', '/'));
        return file == null ? 0 : ByteBuffer.wrap(file).getShort(6) - MAJOR_VERSION_OFFSET;
    }

    /** Makes a jar of a class and of all classes of its loader that it refers to, directly or indirectly. */
    static byte[] reachableFrom(Class<?> root) throws IOException {
        ClassLoader loader = root.getClassLoader();
        Map<String, byte[]> found = new TreeMap<>();
        Set<String> seen = new HashSet<>();
        Deque<String> names = new ArrayDeque<>(List.of(root.getName().replace('.', '/')));
        while (!names.isEmpty()) {
            String name = names.remove();
            byte[] file = seen.add(name) && read(loader.getParent(), name) == null ? read(loader, name) : null;
            if (file != null) {
                found.put(name + ".class", file);
                names.addAll(namesIn(file));
            }
        }
        ReproducibleJar jar = new ReproducibleJar();
        for (Map.Entry<String, byte[]> file : found.entrySet()) {
            jar.add(file.getKey(), new ByteArrayInputStream(file.getValue()));
        }
        return jar.finish();
    }

    /** Every string in the constant pool that could be a class name. False matches do no harm. */
    private static List<String> namesIn(byte[] file) throws IOException {
        List<String> names = new ArrayList<>();
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(file));
        in.skipNBytes(8);
        for (int left = in.readUnsignedShort() - 1; left > 0; left--) {
            switch (in.readUnsignedByte()) {
                case 1 -> {
                    String text = in.readUTF();
                    names.add(text);
                    TYPE_IN_DESCRIPTOR.matcher(text).results().forEach(type -> names.add(type.group(1)));
                }
                case 5, 6 -> {
                    in.skipNBytes(8);
                    left--;
                }
                case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
                case 15 -> in.skipNBytes(3);
                default -> in.skipNBytes(4);
            }
        }
        names.removeIf(name -> !name.chars().allMatch(c -> c == '/' || Character.isJavaIdentifierPart(c)));
        return names;
    }

    private static byte @Nullable [] read(@Nullable ClassLoader loader, String name) throws IOException {
        ClassLoader from = loader == null ? ClassLoader.getPlatformClassLoader() : loader;
        try (InputStream in = from.getResourceAsStream(name + ".class")) {
            return in == null ? null : in.readAllBytes();
        }
    }
}
