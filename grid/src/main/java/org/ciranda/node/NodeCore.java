package org.ciranda.node;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Transport;
import org.ciranda.p2p.Overlay;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.node.TaskLayer;
import org.ciranda.task.node.World;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.run.Runner;
import org.ciranda.task.site.Sites;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's layers, one on another. This is all of a node that runs on its loop, and what the simulator runs. */
public final class NodeCore {
    private static final Logger LOG = LoggerFactory.getLogger(NodeCore.class);

    /** A grid's first node may still be starting. */
    private static final int JOIN_TRIES = 8;

    private static final Duration JOIN_PAUSE = Duration.ofMillis(500);
    private static final Duration JOIN_PATIENCE = Duration.ofSeconds(15);

    private final World world;
    private final Messenger messenger;
    private final Overlay overlay;
    private final TaskLayer tasks;
    private final KnownPeers known;

    public NodeCore(
            World world,
            Transport transport,
            Overlay.Provider overlays,
            Runner runner,
            NodeInfo self,
            String sharing,
            Sites.Charter charter) {
        this.world = world;
        messenger = new Messenger(world.loop(), transport, world.random());
        overlay = overlays.open(messenger, world.random());
        tasks = new TaskLayer(
                world, messenger, overlay, runner, self, world.policies().named(SharingPolicy.class, sharing), charter);
        known = new KnownPeers(world, overlay, self.peer());
        transport.start(messenger);
    }

    /**
     * Reads what the node stored, and joins the grid.
     *
     * @param mayFound whether to start a ring of its own if nobody answers, which a newcomer must not
     */
    public void start(
            List<String> addresses, boolean mayFound, Runnable started, Consumer<Overlay.JoinFailure> failed) {
        List<String> others = addresses.stream()
                .filter(address -> !address.equals(messenger.self().address()))
                .distinct()
                .toList();
        tasks.load(
                () -> new Entrance(others, mayFound, started, failed).knock(),
                e -> failed.accept(
                        new Overlay.JoinFailure(false, "its stored jobs cannot be read: " + e.getMessage())));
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

    private final class Entrance {
        private final List<String> addresses;
        private final boolean mayFound;
        private final Runnable started;
        private final Consumer<Overlay.JoinFailure> failed;
        private final long began = world.loop().nanos();
        private int tries;

        Entrance(List<String> addresses, boolean mayFound, Runnable started, Consumer<Overlay.JoinFailure> failed) {
            this.addresses = addresses;
            this.mayFound = mayFound;
            this.started = started;
            this.failed = failed;
        }

        void knock() {
            overlay.join(addresses, this::entered, this::unanswered);
        }

        private void unanswered(Overlay.JoinFailure failure) {
            if (failure.refused()) {
                failed.accept(failure);
            } else if (mayFound) {
                if (!addresses.isEmpty()) {
                    LOG.info("No other node answers, so this one starts alone ({})", failure.reason());
                }
                overlay.create(addresses);
                entered();
            } else if (++tries < JOIN_TRIES && world.loop().nanos() - began < JOIN_PATIENCE.toNanos()) {
                world.loop().schedule(JOIN_PAUSE, this::knock);
            } else {
                failed.accept(failure);
            }
        }

        private void entered() {
            tasks.joined();
            known.start(addresses, started);
        }
    }
}
