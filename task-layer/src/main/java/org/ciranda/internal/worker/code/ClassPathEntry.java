package org.ciranda.internal.worker.code;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a class path.
 *
 * @param file a jar or a folder
 * @param inner a jar or folder within that jar, as Spring Boot has them; otherwise empty
 */
record ClassPathEntry(Path file, String inner) {
    private static final Pattern NESTED = Pattern.compile("jar:(?:file|nested):(.+?)(?:!/|/!)(.*?)/?(?:!/)?");

    ClassPathEntry(Path file) {
        this(file.toAbsolutePath().normalize(), "");
    }

    /** The entries of a loader and its parents, parents first, as far as the loaders reveal them. */
    static List<ClassPathEntry> of(@Nullable ClassLoader loader) throws IOException {
        Set<ClassPathEntry> sources = new LinkedHashSet<>();
        if (loader == null || loader == ClassLoader.getPlatformClassLoader()) {
            return List.of();
        }
        if (!(loader instanceof JobClassLoader)) {
            sources.addAll(of(loader.getParent()));
        }
        if (loader instanceof URLClassLoader urls) {
            for (URL url : urls.getURLs()) {
                add(at(url), sources);
            }
        } else if (loader == ClassLoader.getSystemClassLoader()) {
            for (String entry : Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path", ""))) {
                add(Optional.of(new ClassPathEntry(Path.of(entry))), sources);
            }
            for (ResolvedModule module : ModuleLayer.boot().configuration().modules()) {
                add(
                        module.reference()
                                .location()
                                .filter(uri -> "file".equals(uri.getScheme()))
                                .map(uri -> new ClassPathEntry(Path.of(uri))),
                        sources);
            }
        }
        return List.copyOf(sources);
    }

    /** Where a class was loaded from, unless that was memory. */
    static Optional<ClassPathEntry> of(Class<?> type) {
        return Optional.ofNullable(type.getProtectionDomain().getCodeSource())
                .map(CodeSource::getLocation)
                .flatMap(ClassPathEntry::at)
                .filter(entry -> !entry.name().endsWith(".java"));
    }

    String name() {
        return String.valueOf((inner.isEmpty() ? file : Path.of(inner)).getFileName());
    }

    boolean isFolder() {
        return inner.isEmpty() ? Files.isDirectory(file) : !inner.endsWith(".jar");
    }

    private static Optional<ClassPathEntry> at(URL url) {
        Matcher nested = NESTED.matcher(url.toString());
        if (nested.matches()) {
            return Optional.of(new ClassPathEntry(path(nested.group(1)), nested.group(2)));
        }
        return url.getProtocol().equals("file")
                ? Optional.of(new ClassPathEntry(path(url.getPath())))
                : Optional.empty();
    }

    private static Path path(String urlPath) {
        return Path.of(URI.create("file:" + urlPath.replace(" ", "%20")));
    }

    /** A jar's manifest may name further jars. */
    private static void add(Optional<ClassPathEntry> found, Set<ClassPathEntry> sources) throws IOException {
        ClassPathEntry entry = found.filter(each -> Files.exists(each.file)).orElse(null);
        if (entry == null || !sources.add(entry) || entry.isFolder() || !entry.inner.isEmpty()) {
            return;
        }
        try (JarFile jar = new JarFile(entry.file.toFile(), false)) {
            Manifest manifest = jar.getManifest();
            String more = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            for (String listed : Splitter.on(' ').omitEmptyStrings().split(Objects.toString(more, ""))) {
                add(at(entry.file.toUri().resolve(listed).toURL()), sources);
            }
        } catch (ZipException notAJar) {
            sources.remove(entry);
        }
    }
}
