package org.ciranda.node;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.ciranda.comm.Peer;
import org.ciranda.task.JobId;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.node.TaskLayer;
import org.ciranda.task.node.World;
import org.ciranda.task.submit.Submitter;

/** A node or a client in the real world: its core, and the threads, files and sockets around it. Thread-safe. */
public final class LivePeer implements AutoCloseable {
    /**
     * @param info empty for a client, as is {@code tasks}
     * @param networked whether there can be other nodes
     */
    record Running(
            World world,
            Peer self,
            String siteName,
            Optional<NodeInfo> info,
            Optional<TaskLayer> tasks,
            Submitter submitter,
            String machine,
            boolean networked) {}

    private interface Start {
        Running start(Equipment equipment) throws IOException;
    }

    private final Equipment equipment;
    private final Running running;

    private LivePeer(Settings settings, Start start) throws IOException {
        equipment = new Equipment(settings);
        try {
            running = start.start(equipment);
        } catch (IOException | RuntimeException e) {
            equipment.close();
            throw e;
        }
    }

    /** A grid of one node, with no port and no home. */
    public static LivePeer alone(Settings settings) throws IOException {
        return new LivePeer(settings, equipment -> new NodeStart(equipment).alone());
    }

    public static LivePeer node(Settings settings, Admission admission) throws IOException {
        Home home = settings.home == null ? Home.standard() : settings.home;
        return new LivePeer(settings, equipment -> new NodeStart(equipment).join(admission, home));
    }

    public static LivePeer client(Settings settings, Admission admission) throws IOException {
        return new LivePeer(settings, equipment -> ClientStart.connect(equipment, admission));
    }

    public World world() {
        return running.world;
    }

    public Peer self() {
        return running.self;
    }

    /** Empty for a client. */
    public Optional<NodeInfo> info() {
        return running.info;
    }

    public String siteName() {
        return running.siteName;
    }

    /** See {@link org.ciranda.task.JobSpec#machine}. */
    public String machine() {
        return running.machine;
    }

    /** For use on the loop. */
    public Submitter submitter() {
        return running.submitter;
    }

    /** For use on the loop. Empty for a client. */
    public Optional<TaskLayer> tasks() {
        return running.tasks;
    }

    public boolean isNetworked() {
        return running.networked;
    }

    /** Whether a task may run in a JVM other than this one, which then needs its job's code. */
    public boolean shipsCode() {
        return isNetworked() || equipment.settings.workers != null;
    }

    /** Threads for work that may block. */
    public Executor threads() {
        return equipment.threads;
    }

    /** The class loaders of the jobs that this JVM has submitted, which its own slots use as they are. */
    public Map<JobId, ClassLoader> submitted() {
        return equipment.submitted;
    }

    /** Starts something on the loop, and waits for it to give a value or a reason. */
    public <T> T ask(BiConsumer<Consumer<T>, Consumer<String>> action) throws IOException {
        return Blocking.await(world().loop(), action);
    }

    @Override
    public void close() {
        equipment.close();
    }
}
