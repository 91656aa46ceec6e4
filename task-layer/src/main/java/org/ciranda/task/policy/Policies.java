package org.ciranda.task.policy;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The policies that one node knows. Each family is loaded when it is first needed. Thread-safe. */
public final class Policies {
    private final List<Policy> extra;
    private final @Nullable ClassLoader plugins;
    private final Map<Class<?>, List<? extends Policy>> families = new ConcurrentHashMap<>();

    public Policies(List<Policy> extra) {
        this(extra, null);
    }

    /** @param extra known besides Ciranda's own and those that the loader sees, and before them */
    public Policies(List<Policy> extra, @Nullable ClassLoader plugins) {
        this.extra = extra;
        this.plugins = plugins;
    }

    /** @throws IllegalArgumentException if a jar names a policy that cannot be loaded */
    public <P extends Policy> List<P> all(Class<P> family) {
        return families.computeIfAbsent(family, unused -> load(family)).stream()
                .map(family::cast)
                .toList();
    }

    /**
     * @param name with any {@link Parameters}
     * @throws IllegalArgumentException that lists the names there are
     */
    public <P extends Policy> P named(Class<P> family, String name) {
        int colon = name.indexOf(':');
        if (colon < 0) {
            return plain(family, name);
        }
        Parameters parameters = new Parameters(name.substring(0, colon), name.substring(colon + 1));
        P policy = family.cast(plain(family, name.substring(0, colon)).with(parameters));
        parameters.requireAllKnown();
        return policy;
    }

    /** As users know it: {@code allocation}, say. */
    public static String nameOf(Class<? extends Policy> family) {
        return family.getSimpleName().replace("Policy", "").toLowerCase(Locale.ROOT);
    }

    private <P extends Policy> P plain(Class<P> family, String name) {
        List<P> all = all(family);
        return all.stream()
                .filter(policy -> policy.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no %s policy \"%s\". There are: %s"
                        .formatted(
                                nameOf(family),
                                name,
                                all.stream().map(Policy::name).collect(Collectors.joining(", ")))));
    }

    private <P extends Policy> List<P> load(Class<P> family) {
        Set<Class<?>> seen = new HashSet<>();
        try {
            Stream<P> found = Stream.of(family.getClassLoader(), plugins)
                    .filter(Objects::nonNull)
                    .distinct()
                    .flatMap(loader -> ServiceLoader.load(family, loader).stream())
                    .filter(provider -> seen.add(provider.type()))
                    .map(ServiceLoader.Provider::get);
            return Stream.concat(extra.stream().filter(family::isInstance).map(family::cast), found)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new IllegalArgumentException("A policy cannot be loaded: " + e.getMessage(), e);
        }
    }
}
