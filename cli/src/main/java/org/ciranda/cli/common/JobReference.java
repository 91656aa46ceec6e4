package org.ciranda.cli.common;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.ciranda.Grid;
import org.ciranda.cli.output.Terminal;
import org.ciranda.event.JobState;

/** A job as a user has typed it: its id, the start of that, or its name. */
public record JobReference(String text) {
    /** How the name of a job ends if {@link Grid#retry} has made it. */
    public static final String RETRY = " (retry)";

    private static final int SHOWN = 5;

    /** Fewer digits may be a task's number, typed in the wrong place. */
    private static final int MIN_DIGITS_TO_ACT = 4;

    /** A job that the text may mean. */
    public record Candidate(String id, String name, boolean running) {}

    /** What to do if several jobs have the name. */
    public enum Choice {
        NEWEST,
        /** The one that is running, if there is just one. */
        RUNNING,
        /** For what cannot be undone. */
        NONE
    }

    public JobReference {
        if (text.isBlank()) {
            throw CommandException.badInput("JOB is a job's id, the start of one, or its name, and cannot be empty");
        }
    }

    /** The job's id, among those of a grid. */
    public String in(Grid grid, Choice choice) {
        return among(() -> candidatesIn(grid), choice).orElseThrow(this::unknown);
    }

    public static List<Candidate> candidatesIn(Grid grid) {
        return grid.jobs().stream()
                .map(job -> new Candidate(job.id(), job.name(), job.state() == JobState.RUNNING))
                .toList();
    }

    /** @param jobs newest first. A whole id needs no list */
    public Optional<String> among(Supplier<List<Candidate>> jobs, Choice choice) {
        String digits = text.strip().toLowerCase(Locale.ROOT);
        if (digits.matches("\\p{XDigit}{16}")) {
            return Optional.of(digits);
        }
        boolean isPrefix = choice == Choice.NEWEST || digits.length() >= MIN_DIGITS_TO_ACT;
        List<Candidate> all = jobs.get();
        List<Candidate> named =
                all.stream().filter(job -> job.name.equals(text)).toList();
        List<Candidate> found = all.stream()
                .filter(job -> job.name.equals(text) || (isPrefix && job.id.startsWith(digits)))
                .toList();
        List<Candidate> running = named.stream().filter(Candidate::running).toList();
        if (found.isEmpty() && all.stream().anyMatch(job -> job.id.startsWith(digits))) {
            throw CommandException.badInput(
                    "To change a job, give its name or at least " + MIN_DIGITS_TO_ACT + " digits of its id");
        } else if (found.size() <= 1) {
            return found.stream().findFirst().map(Candidate::id);
        } else if (choice == Choice.NEWEST && !named.isEmpty()) {
            if (named.size() > 1) {
                Terminal.note("%d jobs are called \"%s\". This is the newest, %s"
                        .formatted(named.size(), text, named.get(0).id));
            }
            return Optional.of(named.get(0).id);
        }
        List<Candidate> meant =
                choice == Choice.RUNNING && !running.isEmpty() && named.size() == found.size() ? running : found;
        if (meant.size() == 1) {
            return Optional.of(meant.get(0).id);
        }
        throw CommandException.badInput("\"%s\" could be %d jobs, so give one's id: %s%s"
                .formatted(
                        text,
                        meant.size(),
                        meant.stream().limit(SHOWN).map(Candidate::id).collect(joining(", ")),
                        meant.size() > SHOWN ? ", ..." : ""));
    }

    public CommandException unknown() {
        return CommandException.badInput(
                "No job is called \"" + text + "\", or has an id that starts so: see \"ciranda jobs\"");
    }
}
