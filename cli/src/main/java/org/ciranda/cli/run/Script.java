package org.ciranda.cli.run;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.TaskContext;
import org.ciranda.TaskFunction;

/**
 * The function of a {@code ciranda run} job: what a node does with a row.
 *
 * <p>Durable jobs store it Java-serialized, so its name, package and fields must not change.
 *
 * @param timeout zero for none
 * @param reruns how often a command that fails is run again on the same node
 */
public record Script(
        Signature signature, Template template, SentFiles files, Environment environment, Duration timeout, int reruns)
        implements TaskFunction<Row, Result> {
    /** Starts commands without Java's helper process, which costs as much as a short command. Java 25 warns of this setting. */
    public static void startDirectly() {
        if (OperatingSystem.LINUX && Runtime.version().feature() < 25) {
            System.getProperties().putIfAbsent("jdk.lang.Process.launchMechanism", "VFORK");
        }
    }

    /** Kills and deletes what the commands that ran in this JVM have left. */
    public static void cleanUp() {
        JobFolders.SHARED.deleteAll();
    }

    @Override
    public Result apply(Row row) throws IOException, InterruptedException, Result.Failure {
        String job = TaskContext.current().jobId();
        JobFolder jobFolder = JobFolders.SHARED.acquire(job);
        try {
            for (int left = reruns; ; left--) {
                try (ScratchFolder scratch = jobFolder.newScratchFolder(files)) {
                    Subprocess process = new Subprocess(scratch);
                    Result.Ending ending =
                            process.run(template.command(row.number(), row.values()), environment, timeout);
                    if (ending.succeeded()) {
                        return result(row, ending, process, scratch);
                    } else if (left == 0) {
                        throw new Result.Failure(result(row, ending, process, scratch));
                    }
                }
            }
        } finally {
            JobFolders.SHARED.release(job);
        }
    }

    private Result result(Row row, Result.Ending ending, Subprocess process, ScratchFolder scratch)
            throws IOException, InterruptedException {
        OutputFiles outputFiles = new OutputFiles(scratch, template.outputs(row.number(), row.values()));
        List<Bundle.Part> parts = new ArrayList<>(process.printed());
        parts.addAll(outputFiles.files());
        String remark = process.leftProcesses() ? "it left processes running, which were killed" : outputFiles.remark();
        return new Result(signature, row, ending, ending.succeeded() ? remark : "", Bundle.pack(parts));
    }
}
