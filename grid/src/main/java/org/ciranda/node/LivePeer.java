package org.ciranda.node;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.ExecutorLoop;
import org.ciranda.comm.Id;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Middleware;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Transport;
import org.ciranda.comm.tls.Identity;
import org.ciranda.comm.tls.SecureTransport;
import org.ciranda.p2p.Overlay;
import org.ciranda.task.JobId;
import org.ciranda.task.Limits;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.node.TaskLayer;
import org.ciranda.task.node.World;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.run.Runner;
import org.ciranda.task.site.SiteList;
import org.ciranda.task.site.Sites;
import org.ciranda.task.store.ChunkStore;
import org.ciranda.task.store.MemoryStorage;
import org.ciranda.task.store.Offload;
import org.ciranda.task.store.Storage;
import org.ciranda.task.submit.Submitter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node or a client in the real world: its core, and the threads, files and sockets around it. Thread-safe. */
public final class LivePeer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LivePeer.class);

    private final Settings settings;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final Dispatcher events;
    private final ScheduledExecutorService disk = Threads.scheduler("disk");
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Threads.named("task"),
            new ThreadPoolExecutor.DiscardPolicy());
    private final Map<JobId, ClassLoader> submitted = new ConcurrentHashMap<>();
    private @Nullable Running running;
    private @Nullable NodeInfo info;

    /** @param networked whether there can be other nodes */
    private record Running(World world, Peer self, String siteName, Submitter submitter, boolean networked) {}

    private LivePeer(Settings settings) {
        this.settings = settings;
        this.events = new Dispatcher(settings.listeners);
        parts.push(events::close);
        parts.push(threads::shutdown);
    }

    /** A grid of one node, with no port and no home. */
    public static LivePeer alone(Settings settings) throws IOException {
        return open(settings, LivePeer::startAlone);
    }

    public static LivePeer node(Settings settings, Admission admission) throws IOException {
        return open(
                settings, peer -> peer.startNode(admission, settings.home == null ? Home.standard() : settings.home));
    }

    public static LivePeer client(Settings settings, Admission admission) throws IOException {
        return open(settings, peer -> peer.startClient(admission));
    }

    public World world() {
        return running().world;
    }

    public Peer self() {
        return running().self;
    }

    /** Empty for a client. */
    public Optional<NodeInfo> info() {
        return Optional.ofNullable(info);
    }

    public String siteName() {
        return running().siteName;
    }

    /** For use on the loop. */
    public Submitter submitter() {
        return running().submitter;
    }

    public boolean isNetworked() {
        return running().networked;
    }

    /** Whether a task may run in a JVM other than this one, which then needs its job's code. */
    public boolean shipsCode() {
        return isNetworked() || settings.workers != null;
    }

    /** Threads for work that may block. */
    public Executor threads() {
        return threads;
    }

    /** The class loaders of the jobs that this JVM has submitted, which its own slots use as they are. */
    public Map<JobId, ClassLoader> submitted() {
        return submitted;
    }

    /** Starts something on the loop, and waits for it to give a value or a reason. */
    public <T> T ask(BiConsumer<Consumer<T>, Consumer<String>> action) throws IOException {
        return Blocking.await(world().loop(), action);
    }

    @Override
    public synchronized void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                LOG.warn("Could not close cleanly: {}", e.toString());
            }
        }
    }

    private interface Start {
        void start(LivePeer peer) throws IOException;
    }

    private static LivePeer open(Settings settings, Start start) throws IOException {
        LivePeer peer = new LivePeer(settings);
        try {
            start.start(peer);
            return peer;
        } catch (IOException | RuntimeException e) {
            peer.close();
            throw e;
        }
    }

    private void startAlone() throws IOException {
        ScheduledExecutorService thread = Threads.scheduler("loop");
        World world = world(new ExecutorLoop(thread), new MemoryStorage(), 0, null);
        parts.push(() -> Threads.finish(thread, Blocking.LEAVING));
        Peer self = new Peer(Id.random(world.random()), Id.random(world.random()), "local");
        Sites.Charter alone = new Sites.Charter(
                new SiteList(1, List.of(new SiteList.Site(self.site(), "local", false)), Bytes.EMPTY), list -> false);
        NodeCore core = core(
                world, new Transport.Alone(self), Settings.DEFAULT_OVERLAY, "local", alone, temporaryScratch(), "");
        awaitStart(world, core, List.of(), Entrance.IfAlone.START, "");
        running = new Running(world, self, "local", core.tasks().submitter(), false);
    }

    private void startNode(Admission admission, Home home) throws IOException {
        NodeFolder folder = NodeFolder.claim(home, admission);
        parts.push(folder);
        Identity identity = admission.identity(folder.credential(admission));
        Middleware middleware = middleware(admission);
        World world = world(middleware.loop(), folder.storage(), Limits.CACHE_BYTES, home);
        parts.push(middleware::close);
        SecureTransport transport = new SecureTransport(middleware, identity);
        InetAddress bound = Addresses.listen(
                transport,
                Optional.ofNullable(settings.listen),
                Optional.ofNullable(settings.advertise),
                addresses(admission, home));

        List<String> known = KnownPeers.read(folder.storage());
        boolean founder = new Founder(home).made(admission);
        if (founder && known.isEmpty()) {
            // Before reading the others', so that of two that start together at least one learns of the other.
            KnownPeers.write(folder.storage(), List.of(transport.self().address()));
        }
        boolean mayFound = founder
                || !known.isEmpty()
                || admission.addresses().contains(transport.self().address());
        String invite = admission.at(List.of(transport.self().address())).text();
        NodeCore core = core(
                world,
                transport,
                admission.overlay(),
                admission.siteName(),
                new Founder(home).updated(admission).charter(),
                folder.scratch(),
                invite);
        Optional<InetAddress> network =
                settings.discovery ? Addresses.networkOf(bound, transport.self().address()) : Optional.empty();
        network.ifPresent(via -> parts.push(Discovery.start(
                admission,
                via,
                Optional.of(transport.self().address()),
                address -> world.loop().execute(() -> core.heardOf(address)))));
        awaitStart(
                world,
                core,
                addresses(admission, home),
                mayFound
                        ? Entrance.IfAlone.START
                        : network.isPresent() ? Entrance.IfAlone.SEARCH_THEN_START : Entrance.IfAlone.FAIL,
                ". Its folder was copied from that node's: delete " + folder.path());
        running = new Running(
                world, transport.self(), admission.siteName(), core.tasks().submitter(), true);
    }

    private void startClient(Admission admission) throws IOException {
        List<String> addresses = new CopyOnWriteArrayList<>(addresses(admission, settings.home));
        Middleware middleware = middleware(admission);
        World world = world(middleware.loop(), new MemoryStorage(), 0, settings.home);
        parts.push(middleware::close);
        SecureTransport transport = new SecureTransport(
                middleware, admission.identity(admission.site().newPeer()));
        Messenger messenger = new Messenger(world.loop(), transport, world.random());
        Submitter submitter = Blocking.await(world.loop(), (made, failed) -> {
            transport.start(messenger);
            made.accept(TaskLayer.client(world, messenger, addresses));
        });
        parts.push(() -> Blocking.stop(world.loop(), stopped -> {
            messenger.close();
            stopped.run();
        }));
        running = new Running(world, transport.self(), admission.siteName(), submitter, true);
        new FirstContact(settings, admission, addresses, () -> ask(submitter.directory()::nodes)).make();
        if (settings.home != null && new Founder(settings.home).made(admission)) {
            SiteList sites = new Founder(settings.home).updated(admission).sites();
            if (sites.version() > 1) {
                this.<Boolean>ask((done, failed) -> submitter.publish(sites, () -> done.accept(true), failed));
            }
        }
    }

    /** Threads that run this JVM's own jobs need no files. */
    private Path temporaryScratch() throws IOException {
        if (settings.workers == null) {
            return Path.of("");
        }
        Path folder = Files.createTempDirectory("ciranda");
        parts.push(() -> MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE));
        return folder;
    }

    private World world(Loop loop, Storage storage, long cacheBytes, @Nullable Home home) throws IOException {
        ClassLoader plugins = Thread.currentThread().getContextClassLoader();
        if (home != null) {
            URLClassLoader loader = Plugins.of(home);
            parts.push(loader);
            plugins = loader;
        }
        parts.push(() -> Threads.finish(disk, Blocking.LEAVING));
        return new World(
                loop,
                new SplittableRandom(new SecureRandom().nextLong()),
                storage,
                new ChunkStore(storage, cacheBytes),
                Offload.to(disk, loop),
                new Policies(List.copyOf(settings.policies), plugins),
                events);
    }

    private NodeCore core(
            World world,
            Transport transport,
            String overlay,
            String siteName,
            Sites.Charter charter,
            Path scratch,
            String invite)
            throws IOException {
        Overlay.Provider overlays = provider(Overlay.Provider.class, Overlay.Provider::name, overlay, "overlay");
        world.policies().named(SharingPolicy.class, settings.sharing);
        Runner.Real real = new Runners(settings, threads, disk, submitted).open(world, scratch, invite);
        parts.push(real);
        Runner runner = settings.aroundRunner.apply(real);
        NodeInfo self = new NodeInfo(
                transport.self(),
                siteName,
                world.loop().wallMicros(),
                settings.machine(scratch.resolveSibling(".").toFile().getUsableSpace()));
        info = self;
        NodeCore core = Blocking.await(
                world.loop(),
                (made, failed) ->
                        made.accept(new NodeCore(world, transport, overlays, runner, self, settings.sharing, charter)));
        parts.push(() -> Blocking.stop(world.loop(), core::leave));
        return core;
    }

    private void awaitStart(
            World world, NodeCore core, List<String> addresses, Entrance.IfAlone ifAlone, String ifRefused)
            throws IOException {
        Blocking.<Boolean>await(
                world.loop(),
                (done, failed) -> core.start(
                        addresses,
                        ifAlone,
                        () -> done.accept(true),
                        failure -> failed.accept(
                                failure.refused()
                                        ? "The grid refuses this node: " + failure.reason() + ifRefused
                                        : "Cannot join the grid (" + failure.reason() + ")")));
    }

    private List<String> addresses(Admission admission, @Nullable Home home) throws IOException {
        return Stream.concat(
                        settings.peers.stream(),
                        (home == null ? admission.addresses() : home.addresses(admission)).stream())
                .distinct()
                .toList();
    }

    private Running running() {
        return requireNonNull(running);
    }

    private static Middleware middleware(Admission admission) throws IOException {
        return provider(Middleware.Provider.class, Middleware.Provider::name, admission.transport(), "transport")
                .open();
    }

    private static <P> P provider(Class<P> type, Function<P, String> nameOf, String name, String what)
            throws IOException {
        for (P provider : ServiceLoader.load(type, type.getClassLoader())) {
            if (nameOf.apply(provider).equals(name)) {
                return provider;
            }
        }
        throw new IOException("The " + what + " \"" + name + "\" is not on the class path");
    }
}
