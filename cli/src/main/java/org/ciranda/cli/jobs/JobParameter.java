package org.ciranda.cli.jobs;

import java.util.Locale;
import org.ciranda.cli.common.CommandException;
import picocli.CommandLine.Parameters;

/** The job that a command is about. */
final class JobParameter {
    @Parameters(paramLabel = "JOB", description = "The job's id, as \"jobs\" lists it.")
    private String id = "";

    /** Checked here, so that a typing mistake shows before any connection is tried. */
    String id() {
        if (!id.matches("\\p{XDigit}{16}")) {
            throw CommandException.badInput("\"" + id + "\" is not a job's id, which has 16 hex digits");
        }
        return id.toLowerCase(Locale.ROOT);
    }
}
