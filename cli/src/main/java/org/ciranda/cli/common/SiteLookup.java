package org.ciranda.cli.common;

import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.ciranda.Grid;
import org.ciranda.Site;

/** Finds sites by the names that a user gave. */
public final class SiteLookup {
    /** A comma, and any spaces around it. */
    public static final String SEPARATOR = "\\s*,\\s*";

    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    private SiteLookup() {}

    /** Ends the command unless the grid has all of them. */
    public static List<Site> find(Grid grid, List<String> names) {
        List<Site> sites =
                await(grid, all -> names.stream().allMatch(name -> all.stream().anyMatch(called(name))));
        return names.stream()
                .map(name -> sites.stream().filter(called(name)).findFirst().orElseThrow(() -> unknown(name, sites)))
                .toList();
    }

    /** The grid's sites. The node that answers may not have had the news yet, so it gets a moment. */
    public static List<Site> await(Grid grid, Predicate<List<Site>> expected) {
        Instant deadline = Instant.now().plus(TIMEOUT);
        List<Site> sites = grid.sites();
        while (!expected.test(sites) && Instant.now().isBefore(deadline)) {
            Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
            sites = grid.sites();
        }
        return sites;
    }

    private static Predicate<Site> called(String name) {
        return site -> site.name().equalsIgnoreCase(name);
    }

    private static CommandException unknown(String name, List<Site> sites) {
        return CommandException.badInput("The grid has no site \"%s\". It has: %s"
                .formatted(name, sites.stream().map(Site::name).collect(joining(", "))));
    }
}
