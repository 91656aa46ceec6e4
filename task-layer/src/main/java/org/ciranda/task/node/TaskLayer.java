package org.ciranda.task.node;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.ciranda.comm.Alarm;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Messenger;
import org.ciranda.p2p.Overlay;
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.Limits;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.Workload;
import org.ciranda.task.courtesy.Courtesy;
import org.ciranda.task.courtesy.Desk;
import org.ciranda.task.holder.Holders;
import org.ciranda.task.keeper.Keeper;
import org.ciranda.task.log.JobMessages.Holding;
import org.ciranda.task.policy.GuardedSharing;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.queue.Slots;
import org.ciranda.task.roster.Checkup;
import org.ciranda.task.roster.Gateway;
import org.ciranda.task.roster.Roster;
import org.ciranda.task.roster.Sightings;
import org.ciranda.task.run.Runner;
import org.ciranda.task.site.Book;
import org.ciranda.task.site.Sites;
import org.ciranda.task.store.Fetcher;
import org.ciranda.task.submit.Submitter;

/** The task layer of one node. Used on the loop alone. */
public final class TaskLayer {
    /** How long running attempts get to finish when their node leaves, and then their keepers to confirm. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final World world;
    private final NodeInfo self;
    private final Book book;
    private final Roster roster;
    private final Keepers keepers;
    private final Courtesy courtesy;
    private final Slots slots;
    private final Submitter submitter;

    public TaskLayer(
            World world,
            Messenger messenger,
            Overlay overlay,
            Runner runner,
            NodeInfo self,
            Desk desk,
            SharingPolicy policy,
            Sites.Charter charter) {
        SharingPolicy sharing = new GuardedSharing(policy);
        this.world = world;
        this.self = self;
        Fetcher fetcher = new Fetcher(messenger, world.chunks(), world.offload());
        Sites sites = new Sites(messenger, overlay, world.storage(), world.offload(), charter);
        book = new Book(messenger, world.random(), sites, world.storage(), world.offload());
        roster = new Roster(messenger, overlay, book, self);

        keepers = new Keepers(
                new Keeper.Host(
                        messenger, world.random(), roster, book, world.policies(), sharing, runner, world.events()),
                new Holders.Host(messenger, world.random(), roster, fetcher, world.storage(), world.offload()));
        courtesy = new Courtesy(
                world.loop(),
                world.storage(),
                world.offload(),
                world.policies(),
                desk,
                self.machine().slots());
        Checkup.serve(messenger, roster, courtesy::absence);
        slots = new Slots(
                new Slots.Host(messenger, world.random(), overlay, book, world.policies(), fetcher, runner, courtesy),
                self.machine(),
                sharing);
        submitter = new Submitter(messenger, roster, world.events(), new Submitter.Transients() {
            @Override
            public void open(JobSpec job) {
                keepers.openTransient(job);
            }

            @Override
            public void close(JobId job) {
                keepers.closeTransient(job);
            }
        });
    }

    /** The task layer of a client, which only submits, and serves its programs' chunks. */
    public static Submitter client(World world, Messenger messenger, List<String> addresses) {
        new Fetcher(messenger, world.chunks(), world.offload());
        Gateway gateway = new Gateway(messenger, addresses, new Sightings(world.loop(), world.events()));
        return new Submitter(messenger, gateway, world.events(), null);
    }

    /** Takes up what the node knew of its owner and of sites, and the durable jobs that it held when it last ran. */
    public void load(Runnable loaded, Consumer<IOException> failed) {
        courtesy.start(
                roster::busyAt,
                () -> book.grapevine().load(() -> keepers.holders().load(loaded, failed), failed));
    }

    /** The node is on the ring. */
    public void joined() {
        book.grapevine().start(roster);
        if (world.events().isListening()) {
            roster.observe(new Sightings(world.loop(), world.events()));
            roster.refresh();
        }
    }

    public Book book() {
        return book;
    }

    public Courtesy courtesy() {
        return courtesy;
    }

    public Submitter submitter() {
        return submitter;
    }

    public Workload workload() {
        return slots.workload(keepers.count());
    }

    /** Whether no job has anything left here: no lease, queue or log that is not sealed. */
    public boolean isIdle() {
        return slots.isEmpty() && keepers.isIdle();
    }

    /** What this node has of a job. */
    public Optional<Holding> holding(JobId job) {
        return keepers.holding(job);
    }

    /** Gives its attempts back, so that none costs its task a try, and then stops. */
    public void leave(Runnable left) {
        Alarm evict = new Alarm(world.loop(), slots::evict);
        Runnable stop = new Runnable() {
            private boolean stopped;

            @Override
            public void run() {
                if (!stopped) {
                    stopped = true;
                    evict.close();
                    close();
                    left.run();
                }
            }
        };
        evict.after(GRACE);
        Loop.Timer deadline = world.loop().schedule(GRACE.multipliedBy(2), stop);
        slots.leave(() -> {
            deadline.cancel();
            stop.run();
        });
    }

    public void close() {
        slots.close();
        courtesy.close();
        keepers.close();
        roster.close();
        book.grapevine().close();
        book.sites().close();
        long now = world.loop().wallMicros();
        world.events().publish(Limits.TASK_OVERHEAD, () -> List.of(Sightings.left(now, self)));
    }
}
