package org.ciranda.sim.experiments;

import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/** One experiment of {@code ciranda simulate}. Found by name through {@link ServiceLoader}. */
public interface Experiment {
    String name();

    /** Says in one line what the experiment measures. */
    String description();

    /** Runs the experiment. The same setup must give the same findings. */
    void run(Setup setup, Findings findings);

    /** The command that runs one seed again. */
    default String replay(long seed) {
        return "ciranda simulate %s --seed %s --runs 1".formatted(name(), seed);
    }

    static List<Experiment> all() {
        return ServiceLoader.load(Experiment.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    /** @throws IllegalArgumentException that lists the names there are */
    static Experiment named(String name) {
        return all().stream()
                .filter(experiment -> experiment.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no experiment \"%s\". There are: %s"
                        .formatted(name, all().stream().map(Experiment::name).collect(Collectors.joining(", ")))));
    }
}
