package org.ciranda;

import java.io.IOException;
import java.nio.file.Path;
import org.ciranda.internal.worker.Worker;

/** The program of a worker process. */
final class WorkerMain {
    private WorkerMain() {}

    public static void main(String[] args) throws IOException {
        Worker worker = new Worker(Path.of(args[0]));
        Grid grid = new Grid(() -> gridOf(worker.invite()));
        TaskContext.GRID.set(() -> grid);
        worker.serve();
    }

    /** A grid that is one program alone has no port to connect to, so its nested jobs stay in the worker. */
    private static Grid gridOf(String invite) {
        return invite.isEmpty() ? Grid.local() : Grid.connect(Invite.parse(invite));
    }
}
