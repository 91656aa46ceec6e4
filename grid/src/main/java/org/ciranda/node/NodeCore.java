package org.ciranda.node;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Transport;
import org.ciranda.p2p.Overlay;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.courtesy.Desk;
import org.ciranda.task.node.TaskLayer;
import org.ciranda.task.node.World;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.run.Runner;
import org.ciranda.task.site.Sites;

/** A node's layers, one on another. This is all of a node that runs on its loop, and what the simulator runs. */
public final class NodeCore {
    private final Messenger messenger;
    private final Overlay overlay;
    private final TaskLayer tasks;
    private final KnownPeers known;
    private final Entrance entrance;

    public NodeCore(
            World world,
            Transport transport,
            Overlay.Provider overlays,
            Runner runner,
            NodeInfo self,
            Desk desk,
            String sharing,
            Sites.Charter charter) {
        messenger = new Messenger(world.loop(), transport, world.random());
        overlay = overlays.open(messenger, world.random());
        tasks = new TaskLayer(
                world,
                messenger,
                overlay,
                runner,
                self,
                desk,
                world.policies().named(SharingPolicy.class, sharing),
                charter);
        known = new KnownPeers(world, overlay, self.peer());
        entrance = new Entrance(world.loop(), overlay, self.peer().address());
        transport.start(messenger);
    }

    /** Reads what the node stored, and joins the grid. */
    public void start(
            List<String> addresses, Entrance.IfAlone ifAlone, Runnable started, Consumer<Overlay.JoinFailure> failed) {
        Consumer<List<String>> entered = tried -> {
            tasks.joined();
            known.start(tried, started);
        };
        tasks.load(
                () -> entrance.enter(addresses, ifAlone, entered, failed),
                e -> failed.accept(
                        new Overlay.JoinFailure(false, "what it has stored cannot be read: " + e.getMessage())));
    }

    /** A node of the grid may be at this address. */
    public void heardOf(String address) {
        entrance.heardOf(address);
    }

    /** Starts as a member of a ring that has settled. */
    public void assume(List<Peer> ring) {
        overlay.assume(ring);
        known.start(List.of(), () -> {});
        tasks.load(tasks::joined, e -> {
            throw new UncheckedIOException(e);
        });
    }

    public Overlay overlay() {
        return overlay;
    }

    public TaskLayer tasks() {
        return tasks;
    }

    /** Hands its tasks and its keys over, and stops. */
    public void leave(Runnable left) {
        known.close();
        tasks.leave(() -> overlay.leave(() -> {
            messenger.close();
            left.run();
        }));
    }
}
