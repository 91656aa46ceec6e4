package org.ciranda.cli;

import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import org.ciranda.Grid;
import org.ciranda.GridBuilder;
import org.ciranda.Job;
import org.ciranda.JobBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs one job: as a client of its grid or, if it has none, on this machine. */
abstract class JobCommand extends Subcommand {
    private static final int AFTER_OWN = 50;

    @Option(
            names = "--policy",
            paramLabel = "NAME",
            order = AFTER_OWN,
            description = "The allocation policy. Default: ${DEFAULT-VALUE}.")
    private String policy = JobBuilder.DEFAULT_ALLOCATION;

    @Option(names = "--name", paramLabel = "NAME", order = AFTER_OWN + 1, description = "The job's name.")
    private @Nullable String name;

    @Option(
            names = "--detach",
            order = AFTER_OWN + 2,
            description = "Print the job's id and leave it running, for \"attach\".")
    private boolean detach;

    @Mixin
    private TermsOptions terms = new TermsOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private GridOptions grid = new GridOptions();

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    final <R> void runJob(String defaultName, Function<JobBuilder, Job<R>> start, Presenter<R> presenter)
            throws IOException {
        if (detach && output.isGiven()) {
            throw Exit.badInput("--out does not go with --detach: give it to \"ciranda attach\"");
        }
        output.prepare(presenter);
        Grid entered = cleanup.add(enter());
        JobBuilder builder =
                terms.job(entered, name == null ? defaultName : name).allocation(policy);
        if (detach) {
            announce(start.apply(builder.detached()).id());
            return;
        }
        Job<R> job = start.apply(builder);
        cleanup.add(new Cancellation(entered, job));
        Terminal.note("Started job " + job.id());
        output.deliver(watch(job), presenter, json);
    }

    private Grid enter() throws IOException {
        boolean alone = !grid.exists(home());
        if (alone && detach) {
            throw Exit.badInput("--detach needs a grid: run \"ciranda init\", or give --invite FILE");
        }
        GridBuilder builder = alone ? Grid.builder() : grid.builder(home());
        builder.listener(history.openForJob(home(), cleanup));
        return alone ? builder.start() : builder.connect();
    }

    private void announce(String job) {
        if (json) {
            Terminal.printJson(Map.of("job", job));
        } else {
            Terminal.print(job);
            Terminal.note("The job runs by itself. For its results: ciranda attach " + job);
        }
    }
}
