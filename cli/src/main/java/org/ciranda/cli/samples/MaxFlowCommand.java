package org.ciranda.cli.samples;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.cli.submit.SubmitCommand;
import org.ciranda.samples.maxflow.FileFlow;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "max-flow", description = "Solve DIMACS files, with a task for each file and algorithm.")
public final class MaxFlowCommand extends SubmitCommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "A network in the DIMACS max-flow format.")
    private List<Path> files = new ArrayList<>();

    @Override
    protected void run() throws IOException {
        List<FileFlow.Question> questions = files.stream()
                .flatMap(file -> FileFlow.questions(file).stream())
                .toList();
        runJob("max-flow", job -> FileFlow.start(job, questions), new MaxFlowPresenter());
    }
}
