package org.ciranda.cli;

import java.io.IOException;
import java.util.List;
import org.ciranda.Grid;
import org.ciranda.samples.airtraffic.Answer;
import org.ciranda.samples.maxflow.FileFlow;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "attach", description = "Wait for a job, and print its results. Ctrl-C only stops watching.")
final class AttachCommand extends Subcommand {
    @Mixin
    private JobParameter job = new JobParameter();

    @Option(
            names = "--force",
            description = "Resume a job that lacks a majority of its holders. Some tasks may then run again.")
    private boolean force;

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private GridOptions grid = new GridOptions();

    @Mixin
    private HistoryOptions history = new HistoryOptions();

    @Override
    void run() throws IOException {
        String id = job.id();
        Grid client = cleanup.add(grid.builder(home())
                .listener(history.openForJob(home(), cleanup))
                .connect());
        if (force) {
            client.force(id);
        }
        Ended<Object> ended = watch(client.attach(id));
        output.deliver(ended, presenterOf(ended.results()), json);
    }

    /** A job's name is the user's to choose, so it is the results that say what kind of job it was. */
    @SuppressWarnings("unchecked") // Every result has the presenter's type.
    private static Presenter<Object> presenterOf(List<Object> results) {
        Presenter<?> presenter = new TextPresenter();
        if (allAre(Answer.class, results)) {
            presenter = new AirTrafficPresenter(null);
        } else if (allAre(FileFlow.class, results)) {
            presenter = new MaxFlowPresenter();
        }
        return (Presenter<Object>) presenter;
    }

    private static boolean allAre(Class<?> type, List<Object> results) {
        return !results.isEmpty() && results.stream().allMatch(type::isInstance);
    }
}
