package org.ciranda.node;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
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
import org.ciranda.task.Hardware;
import org.ciranda.task.JobId;
import org.ciranda.task.Limits;
import org.ciranda.task.Machine;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.node.TaskLayer;
import org.ciranda.task.node.World;
import org.ciranda.task.os.Platform;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.run.ThreadRunner;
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
    private static final Duration LEAVING = Duration.ofSeconds(15);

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

    /** @param networked whether there can be other nodes, to ship code to */
    private record Running(World world, Peer self, String siteName, Submitter submitter, boolean networked) {}

    private LivePeer(Settings settings) {
        this.settings = settings;
        this.events = new Dispatcher(settings.listeners);
        parts.push(events::close);
        parts.push(threads::shutdown);
    }

    /** A grid of one node, with no socket and no file. */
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
        return await(world().loop(), action);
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
        World world = world(new ExecutorLoop(thread), new MemoryStorage(), 0);
        parts.push(() -> Threads.finish(thread, LEAVING));
        Peer self = new Peer(Id.random(world.random()), Id.random(world.random()), "local");
        NodeCore core = core(world, new Transport.Alone(self), Settings.DEFAULT_OVERLAY, "local", Path.of(""));
        awaitStart(world, core, List.of(), true, "");
        running = new Running(world, self, "local", core.tasks().submitter(), false);
    }

    private void startNode(Admission admission, Home home) throws IOException {
        NodeFolder folder = NodeFolder.claim(home, admission);
        parts.push(folder);
        Identity identity = admission.identity(folder.credential(admission));
        Middleware middleware = middleware(admission);
        World world = world(middleware.loop(), folder.storage(), Limits.CACHE_BYTES);
        parts.push(middleware::close);
        SecureTransport transport = new SecureTransport(middleware, identity);
        Addresses.listen(
                transport,
                Optional.ofNullable(settings.listen),
                Optional.ofNullable(settings.advertise),
                addresses(admission, home));

        List<String> known = KnownPeers.read(folder.storage());
        boolean founder = home.founded(admission);
        if (founder && known.isEmpty()) {
            // Before reading the others', so that of two that start together at least one learns of the other.
            KnownPeers.write(folder.storage(), List.of(transport.self().address()));
        }
        boolean mayFound = founder
                || !known.isEmpty()
                || admission.addresses().contains(transport.self().address());
        NodeCore core = core(world, transport, admission.overlay(), admission.siteName(), folder.scratch());
        awaitStart(
                world,
                core,
                addresses(admission, home),
                mayFound,
                ". Its folder was copied from that node's: delete " + folder.path());
        running = new Running(
                world, transport.self(), admission.siteName(), core.tasks().submitter(), true);
    }

    private void startClient(Admission admission) throws IOException {
        List<String> addresses = addresses(admission, settings.home);
        Middleware middleware = middleware(admission);
        World world = world(middleware.loop(), new MemoryStorage(), 0);
        parts.push(middleware::close);
        SecureTransport transport = new SecureTransport(
                middleware, admission.identity(admission.site().newPeer()));
        Messenger messenger = new Messenger(world.loop(), transport, world.random());
        Submitter submitter = await(world.loop(), (made, failed) -> {
            transport.start(messenger);
            Submitter client = TaskLayer.client(world, messenger, addresses);
            client.directory()
                    .nodes(
                            nodes -> made.accept(client),
                            reason -> failed.accept("The grid cannot be reached (" + reason + ")"));
        });
        parts.push(() -> stop(world.loop(), stopped -> {
            messenger.close();
            stopped.run();
        }));
        running = new Running(world, transport.self(), admission.siteName(), submitter, true);
    }

    private World world(Loop loop, Storage storage, long cacheBytes) {
        parts.push(() -> Threads.finish(disk, LEAVING));
        return new World(
                loop,
                new SplittableRandom(new SecureRandom().nextLong()),
                storage,
                new ChunkStore(storage, cacheBytes),
                Offload.to(disk, loop),
                new Policies(List.copyOf(settings.policies)),
                events);
    }

    private NodeCore core(World world, Transport transport, String overlay, String siteName, Path scratch)
            throws IOException {
        Overlay.Provider overlays = provider(Overlay.Provider.class, Overlay.Provider::name, overlay, "overlay");
        world.policies().named(SharingPolicy.class, settings.sharing);
        ThreadRunner runner = new ThreadRunner(
                world.loop(),
                work -> threads.execute(settings.aroundTasks.apply(work)),
                disk,
                world.chunks(),
                scratch,
                job -> Optional.ofNullable(submitted.get(job)));
        parts.push(runner);
        Machine machine = new Machine(
                settings.slots,
                Runtime.version().feature(),
                Platform.CURRENT.name(),
                Runtime.getRuntime().maxMemory(),
                List.copyOf(settings.labels),
                settings.steady,
                new Hardware(
                        settings.megahertz, scratch.resolveSibling(".").toFile().getUsableSpace(), settings.megabits));
        NodeInfo self = new NodeInfo(transport.self(), siteName, world.loop().wallMicros(), machine);
        info = self;
        NodeCore core = await(
                world.loop(),
                (made, failed) ->
                        made.accept(new NodeCore(world, transport, overlays, runner, self, settings.sharing)));
        parts.push(() -> stop(world.loop(), core::leave));
        return core;
    }

    private void awaitStart(World world, NodeCore core, List<String> addresses, boolean mayFound, String ifRefused)
            throws IOException {
        LivePeer.<Boolean>await(
                world.loop(),
                (done, failed) -> core.start(
                        addresses,
                        mayFound,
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

    private static void stop(Loop loop, Consumer<Runnable> action) {
        CountDownLatch stopped = new CountDownLatch(1);
        loop.execute(() -> action.accept(stopped::countDown));
        if (!Uninterruptibles.awaitUninterruptibly(stopped, LEAVING)) {
            LOG.warn("The node did not stop in time");
        }
    }

    private static <T> T await(Loop loop, BiConsumer<Consumer<T>, Consumer<String>> action) throws IOException {
        CompletableFuture<T> answer = new CompletableFuture<>();
        loop.execute(
                () -> action.accept(answer::complete, reason -> answer.completeExceptionally(new IOException(reason))));
        try {
            return answer.get(5, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        } catch (TimeoutException e) {
            throw new IOException("The node's loop does not answer", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("Interrupted", e);
        }
    }
}
