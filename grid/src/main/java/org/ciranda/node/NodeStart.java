package org.ciranda.node;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.ExecutorLoop;
import org.ciranda.comm.Id;
import org.ciranda.comm.Middleware;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Transport;
import org.ciranda.comm.tls.Identity;
import org.ciranda.comm.tls.SecureTransport;
import org.ciranda.p2p.Overlay;
import org.ciranda.task.Limits;
import org.ciranda.task.Machine;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.courtesy.Desk;
import org.ciranda.task.node.World;
import org.ciranda.task.policy.CourtesyPolicy;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.run.Runner;
import org.ciranda.task.site.SiteList;
import org.ciranda.task.site.Sites;
import org.ciranda.task.store.MemoryStorage;

/** Assembles a real node, and gets it onto its ring. Blocks. */
final class NodeStart {
    private static final String LOCAL = "local";

    /** @param invite for its worker processes, whose tasks may submit jobs; empty if there is no port to connect to */
    private record Membership(String overlay, String siteName, Sites.Charter charter, String invite, String machine) {}

    private record Assembled(NodeCore core, NodeInfo info) {}

    private final Equipment equipment;
    private final Settings settings;

    NodeStart(Equipment equipment) {
        this.equipment = equipment;
        this.settings = equipment.settings;
    }

    LivePeer.Running alone() throws IOException {
        ScheduledExecutorService thread = Threads.scheduler("loop");
        equipment.onClose(() -> Threads.finish(thread, Blocking.LEAVING));
        World world = equipment.world(new ExecutorLoop(thread), new SplittableRandom(), new MemoryStorage(), 0, null);
        Peer self = new Peer(Id.random(world.random()), Id.random(world.random()), LOCAL);
        SiteList sites = new SiteList(1, List.of(new SiteList.Site(self.site(), LOCAL, false)), Bytes.EMPTY);
        Membership membership =
                new Membership(Settings.DEFAULT_OVERLAY, LOCAL, new Sites.Charter(sites, list -> false), "", LOCAL);
        Assembled node = assemble(world, new Transport.Alone(self), membership, temporaryScratch());
        enter(world, node, List.of(), Entrance.IfAlone.START, "");
        return running(world, node, false);
    }

    LivePeer.Running join(Admission admission, Home home) throws IOException {
        NodeFolder folder = NodeFolder.claim(home, admission);
        equipment.onClose(folder);
        // The folder must stay locked until the last write to it.
        equipment.onClose(() -> Threads.finish(equipment.disk, Blocking.LEAVING));
        Identity identity = admission.identity(folder.credential(admission));
        Middleware middleware = equipment.middleware(admission);
        World world = equipment.world(middleware.loop(), new SecretDice(), folder.storage(), Limits.CACHE_BYTES, home);
        SecureTransport transport = new SecureTransport(middleware, identity);
        InetAddress bound = Addresses.listen(
                transport,
                Optional.ofNullable(settings.listen),
                Optional.ofNullable(settings.advertise),
                equipment.addresses(admission, home));
        String address = transport.self().address();
        boolean mayFound = mayFound(admission, home, folder, address);

        Sites.Charter charter = new Founder(home).updated(admission).charter();
        Membership membership = new Membership(
                admission.overlay(),
                admission.siteName(),
                charter,
                admission.at(List.of(address)).text(),
                ThisMachine.alias());
        Assembled node = assemble(world, transport, membership, folder.scratch());
        if (settings.steady) {
            equipment.onClose(new PauseSwitch(home)
                    .follow(paused -> world.loop()
                            .execute(() -> node.core.tasks().courtesy().pause(paused))));
        }
        Optional<InetAddress> network = settings.discovery ? Addresses.networkOf(bound, address) : Optional.empty();
        network.ifPresent(via -> equipment.onClose(Discovery.start(
                admission, via, Optional.of(address), found -> world.loop().execute(() -> node.core.heardOf(found)))));

        Entrance.IfAlone asNewcomer = network.isPresent() ? Entrance.IfAlone.SEARCH_THEN_START : Entrance.IfAlone.FAIL;
        enter(
                world,
                node,
                equipment.addresses(admission, home),
                mayFound ? Entrance.IfAlone.START : asNewcomer,
                ". Its folder was copied from that node's: delete " + folder.path());
        return running(world, node, true);
    }

    private static boolean mayFound(Admission admission, Home home, NodeFolder folder, String address)
            throws IOException {
        boolean veteran = !KnownPeers.read(folder.storage()).isEmpty();
        boolean founder = new Founder(home).made(admission);
        if (founder && !veteran) {
            // Before reading the others', so that of two that start together at least one learns of the other.
            KnownPeers.write(folder.storage(), List.of(address));
        }
        return founder || veteran || admission.addresses().contains(address);
    }

    private Assembled assemble(World world, Transport transport, Membership membership, Path scratch)
            throws IOException {
        Overlay.Provider overlays =
                Equipment.provider(Overlay.Provider.class, Overlay.Provider::name, membership.overlay, "overlay");
        world.policies().named(SharingPolicy.class, settings.sharing);
        world.policies().named(CourtesyPolicy.class, settings.lending.courtesy);
        Desk desk = settings.lending.desk(membership.machine, world.loop(), equipment.threads);
        Runner.Real real = new Runners(settings, equipment.threads, equipment.disk, equipment.submitted)
                .open(world, scratch, membership.invite);
        equipment.onClose(real);
        Runner runner = settings.aroundRunner.apply(real);
        Machine machine = settings.machine(scratch.resolveSibling(".").toFile().getUsableSpace());
        NodeInfo info =
                new NodeInfo(transport.self(), membership.siteName, world.loop().wallMicros(), machine);
        NodeCore core = Blocking.await(
                world.loop(),
                (made, failed) -> made.accept(new NodeCore(
                        world, transport, overlays, runner, info, desk, settings.sharing, membership.charter)));
        equipment.onClose(() -> Blocking.stop(world.loop(), core::leave));
        return new Assembled(core, info);
    }

    /** Threads that run this JVM's own jobs need no files. */
    private Path temporaryScratch() throws IOException {
        if (settings.workers == null) {
            return Path.of("");
        }
        Path folder = Files.createTempDirectory("ciranda");
        equipment.onClose(() -> MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE));
        return folder;
    }

    private static void enter(
            World world, Assembled node, List<String> addresses, Entrance.IfAlone ifAlone, String ifRefused)
            throws IOException {
        Function<Overlay.JoinFailure, String> explain = failure -> failure.refused()
                ? "The grid refuses this node: " + failure.reason() + ifRefused
                : "Cannot join the grid (" + failure.reason() + ")";
        Blocking.<Boolean>await(
                world.loop(),
                (done, failed) -> node.core.start(
                        addresses, ifAlone, () -> done.accept(true), failure -> failed.accept(explain.apply(failure))));
    }

    private static LivePeer.Running running(World world, Assembled node, boolean networked) {
        return new LivePeer.Running(
                world,
                node.info.peer(),
                node.info.siteName(),
                Optional.of(node.info),
                Optional.of(node.core.tasks()),
                node.core.tasks().submitter(),
                node.core.tasks().courtesy().desk().name(),
                networked);
    }
}
