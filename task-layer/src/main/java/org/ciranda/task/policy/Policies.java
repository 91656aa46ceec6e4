package org.ciranda.task.policy;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The policies that one node knows. Each family is loaded when it is first needed. Thread-safe. */
public final class Policies {
    private final List<Policy> extra;
    private final Map<Class<?>, List<? extends Policy>> families = new ConcurrentHashMap<>();

    /** @param extra known besides those on the class path, and before them */
    public Policies(List<Policy> extra) {
        this.extra = extra;
    }

    public <P extends Policy> List<P> all(Class<P> family) {
        return families.computeIfAbsent(family, unused -> load(family)).stream()
                .map(family::cast)
                .toList();
    }

    /** @throws IllegalArgumentException that lists the names there are */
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

    private <P extends Policy> P plain(Class<P> family, String name) {
        List<P> all = all(family);
        return all.stream()
                .filter(policy -> policy.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no %s policy \"%s\". There are: %s"
                        .formatted(
                                family.getSimpleName().replace("Policy", "").toLowerCase(Locale.ROOT),
                                name,
                                all.stream().map(Policy::name).collect(Collectors.joining(", ")))));
    }

    private <P extends Policy> List<P> load(Class<P> family) {
        return Stream.concat(
                        extra.stream().filter(family::isInstance).map(family::cast),
                        ServiceLoader.load(family, family.getClassLoader()).stream()
                                .map(ServiceLoader.Provider::get))
                .toList();
    }
}
