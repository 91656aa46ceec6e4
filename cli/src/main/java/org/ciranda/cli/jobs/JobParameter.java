package org.ciranda.cli.jobs;

import org.ciranda.internal.protocol.JobId;
import picocli.CommandLine.Parameters;

/** The job that a command is about. */
final class JobParameter {
    @Parameters(paramLabel = "JOB", description = "The job's id, as \"jobs\" lists it.")
    private String id = "";

    String id() {
        return JobId.parse(id).toString();
    }
}
