package org.ciranda.cli.run;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.ciranda.task.code.Shared;

/** The private folder in which one program runs one job's commands. It goes soon after the last of them. Thread-safe. */
final class Scratch {
    /** By job. */
    static final Shared<String, Scratch> OPEN = new Shared<>(new Lifecycle(), timer());

    private final Path root;
    private final Janitor janitor;
    private final AtomicLong names = new AtomicLong();
    private final Queue<Kit> spare = new ConcurrentLinkedQueue<>();

    private Scratch() throws IOException {
        Path temporary = Path.of(System.getenv().getOrDefault("TMPDIR", ""));
        if (!temporary.isAbsolute() || !Files.isDirectory(temporary)) {
            temporary = Path.of(System.getProperty("java.io.tmpdir"));
        }
        root = Files.createTempDirectory(temporary.toRealPath(), "ciranda-run-");
        janitor = new Janitor(root, marks());
    }

    Workspace workspace(SentFiles files) throws IOException {
        Kit kit = spare.poll();
        String name = Long.toString(names.incrementAndGet());
        return new Workspace(
                root.resolve(name),
                marks() + name + ":",
                kit != null ? kit : new Kit(files, root.resolve(name + ".files")),
                spare::add);
    }

    /** Follows no link. Does nothing if there is no such file or folder. */
    static void delete(Path path) throws IOException {
        if (!path.toFile().delete() && Files.exists(path, NOFOLLOW_LINKS)) {
            MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private String marks() {
        return root.getFileName() + ":";
    }

    /** Its thread ends when it is idle, so that a job's code can be unloaded. */
    private static ScheduledThreadPoolExecutor timer() {
        var timer = new ScheduledThreadPoolExecutor(
                1,
                new ThreadFactoryBuilder()
                        .setNameFormat("ciranda-scratch")
                        .setDaemon(true)
                        .build());
        timer.setKeepAliveTime(1, TimeUnit.MINUTES);
        timer.allowCoreThreadTimeOut(true);
        return timer;
    }

    private static final class Lifecycle implements Shared.Lifecycle<String, Scratch> {
        @Override
        public Scratch make(String job) throws IOException {
            return new Scratch();
        }

        @Override
        public void end(String job, Scratch scratch) throws IOException {
            scratch.janitor.dismiss();
            delete(scratch.root);
        }
    }
}
