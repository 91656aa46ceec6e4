package org.ciranda;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.ciranda.chord.ChordProvider;
import org.ciranda.comm.Message;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Middleware;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.comm.tcp.TcpProvider;
import org.ciranda.comm.tls.Identity;
import org.ciranda.comm.tls.SecureTransport;
import org.ciranda.event.Event;
import org.ciranda.node.Admission;
import org.ciranda.p2p.Overlay;
import org.ciranda.policies.sharing.Fifo;
import org.ciranda.task.Attempt;
import org.ciranda.task.Claim;
import org.ciranda.task.EventSink;
import org.ciranda.task.Hardware;
import org.ciranda.task.JobSpec;
import org.ciranda.task.Limits;
import org.ciranda.task.Machine;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.courtesy.Desk;
import org.ciranda.task.courtesy.Loan;
import org.ciranda.task.node.TaskLayer;
import org.ciranda.task.node.World;
import org.ciranda.task.policy.Policies;
import org.ciranda.task.run.Runner;
import org.ciranda.task.site.Sites;
import org.ciranda.task.store.ChunkStore;
import org.ciranda.task.store.MemoryStorage;
import org.ciranda.task.store.Offload;
import org.ciranda.task.store.Storage;

/** A node with a guest's real certificate, which says whatever a test tells it to, and sits on its tasks. */
final class Impostor implements AutoCloseable {
    static final String LABEL = "impostor";

    record Given(JobSpec job, Claim claim) {}

    final BlockingQueue<Given> given = new LinkedBlockingQueue<>();
    private final Middleware middleware = new TcpProvider().open();
    private final Messenger messenger;

    /** @param alias what it calls its site */
    Impostor(Admission admission, String alias) throws IOException {
        SecureTransport transport = new SecureTransport(
                middleware,
                new Identity(
                        admission.gridCertificate(),
                        admission.site().certificate(),
                        admission.site().newPeer()));
        transport.listen(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), port -> "127.0.0.1:" + port);
        World world = world();
        messenger = new Messenger(world.loop(), transport, world.random());
        Machine machine = new Machine(
                1,
                Runtime.version().feature(),
                "linux",
                1 << 30,
                List.of(LABEL),
                true,
                Hardware.UNSTATED,
                Optional.empty());
        CompletableFuture<Void> joined = new CompletableFuture<>();
        world.loop().execute(() -> {
            Overlay overlay = new ChordProvider().open(messenger, world.random());
            TaskLayer tasks = new TaskLayer(
                    world,
                    messenger,
                    overlay,
                    Sitting::new,
                    new NodeInfo(self(), alias, 0, machine),
                    new Desk(
                            "impostor",
                            1,
                            () -> {
                                throw new IOException("it does not watch");
                            },
                            world.offload(),
                            "none",
                            Loan.WHOLE),
                    new Fifo(),
                    new Sites.Charter(admission.sites(), list -> true));
            transport.start(messenger);
            tasks.load(
                    () -> overlay.join(
                            admission.addresses(),
                            () -> joined.complete(null),
                            failure -> joined.completeExceptionally(new IOException(failure.reason()))),
                    joined::completeExceptionally);
        });
        joined.join();
    }

    Peer self() {
        return messenger.self();
    }

    /** Gives the reply, or else the reason why there is none. */
    Object ask(Grid node, Request<?> request) {
        CompletableFuture<Object> answer = new CompletableFuture<>();
        middleware
                .loop()
                .execute(() -> messenger.askAt(
                        address(node),
                        request,
                        Duration.ofMinutes(1),
                        (from, reply) -> answer.complete(reply),
                        failure -> answer.complete(failure.reason())));
        return answer.join();
    }

    void tell(Grid node, Message message) {
        middleware.loop().execute(() -> messenger.tell(Peer.at(address(node)), message));
    }

    @Override
    public void close() {
        middleware.close();
    }

    private static String address(Grid node) {
        return node.self().orElseThrow().address();
    }

    private World world() {
        Storage storage = new MemoryStorage();
        return new World(
                middleware.loop(),
                new SplittableRandom(1),
                storage,
                new ChunkStore(storage, Limits.CACHE_BYTES),
                Offload.to(Runnable::run, middleware.loop()),
                new Policies(List.of()),
                new Deaf());
    }

    private final class Sitting implements Runner.Session, Runner.Run {
        private final JobSpec job;

        Sitting(JobSpec job) {
            this.job = job;
        }

        @Override
        public Runner.Run start(List<Attempt> batch, Runner.Observer observer) {
            given.add(new Given(job, batch.get(0).claim()));
            return this;
        }

        @Override
        public void trim() {}

        @Override
        public void kill() {}

        @Override
        public void close() {}
    }

    private static final class Deaf implements EventSink {
        @Override
        public boolean isListening() {
            return false;
        }

        @Override
        public boolean isBehind() {
            return false;
        }

        @Override
        public void publish(long weight, Supplier<List<Event>> events) {}
    }
}
