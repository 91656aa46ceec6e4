package org.ciranda.internal.worker.code;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Loads one version of a job's code. The job's own classes come before the node's, so that neither the program that
 * embeds the node nor another job can replace them. Ciranda's classes and the logger's always come from the node.
 */
public final class JobClassLoader extends URLClassLoader {
    private static final Pattern SHARED =
            Pattern.compile("org\\.ciranda\\.((admin|comm|event|internal|p2p|task)\\..*|[^.]*)|org\\.slf4j\\..*");

    static {
        registerAsParallelCapable();
    }

    private final List<Path> jars;

    public JobClassLoader(List<Path> jars) throws IOException {
        super("ciranda-job", new URL[0], JobClassLoader.class.getClassLoader());
        this.jars = jars;
        for (Path jar : jars) {
            addURL(jar.toUri().toURL());
        }
    }

    public List<Path> jars() {
        return jars;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            String file = name.replace('.', '/') + ".class";
            boolean own = !SHARED.matcher(name).matches()
                    && findResource(file) != null
                    && getPlatformClassLoader().getResource(file) == null;
            return own ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : super.getResource(name);
    }
}
