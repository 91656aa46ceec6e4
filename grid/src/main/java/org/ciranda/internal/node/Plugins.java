package org.ciranda.internal.node;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.JarFile;

/** The jars in a home's {@code plugins} folder, which add policies. */
public final class Plugins {
    private Plugins() {}

    /** A loader of those jars, on top of this thread's. Blocks. */
    public static URLClassLoader of(HomeFolder home) throws IOException {
        List<URL> jars = new ArrayList<>();
        for (String name : home.files().list("plugins")) {
            if (name.toLowerCase(Locale.ROOT).endsWith(".jar")) {
                Path jar = home.folder().resolve("plugins").resolve(name);
                try (JarFile unused = new JarFile(jar.toFile())) {
                    jars.add(jar.toUri().toURL());
                } catch (IOException e) {
                    throw new IOException("The plugin " + jar + " is not a jar that can be read", e);
                }
            }
        }
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return new URLClassLoader(
                "ciranda-plugins",
                jars.toArray(URL[]::new),
                context == null ? Plugins.class.getClassLoader() : context);
    }
}
