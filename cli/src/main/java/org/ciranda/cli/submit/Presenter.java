package org.ciranda.cli.submit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** How one kind of job's results are shown. The lists hold the results of the tasks that did not fail, in input order. */
public interface Presenter<R> {
    /** A result as the JSON lists it. */
    Object row(R result);

    void print(List<R> results);

    /** @throws IllegalStateException with a line for the user, if the results contradict each other */
    default void check(List<R> results) {}

    /** What the JSON has besides the keys of every job. */
    default Map<String, Object> extras() {
        return Map.of();
    }

    /** The names of what {@link #save} writes. With none, {@code --out} gets the JSON. */
    default List<String> files() {
        return List.of();
    }

    default void save(List<R> results, Path folder) throws IOException {}
}
