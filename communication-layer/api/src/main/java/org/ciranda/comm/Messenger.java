package org.ciranda.comm;

import static com.google.common.base.Preconditions.checkState;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.ciranda.comm.wire.MalformedException;
import org.ciranda.comm.wire.Wire;
import org.ciranda.comm.wire.WireReader;
import org.ciranda.comm.wire.WireWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Messages and requests over a transport. What a peer sends to itself is never encoded. Used on the loop alone. */
public final class Messenger implements Transport.Receiver {
    private static final Logger LOG = LoggerFactory.getLogger(Messenger.class);

    private static final String EXPELLED = "its site has been expelled";

    /** Handles a request now or later. */
    @FunctionalInterface
    public interface Handler<Q, R extends Record> {
        void handle(Peer from, Q request, Reply<R> reply);
    }

    private enum Kind {
        MESSAGE,
        REPLY,
        REFUSAL
    }

    /** What starts every frame. {@code call} is 0 unless the frame is a request or answers one. */
    private record Header(Kind kind, int tag, long call) {}

    private record Route<M>(Class<M> type, Handler<M, Record> handler) {
        void deliver(Peer from, Object message, Reply<Record> reply) {
            handler.handle(from, type.cast(message), reply);
        }
    }

    private final Loop loop;
    private final Transport transport;
    private final Calls calls;
    private final Map<Integer, Route<?>> routes = new HashMap<>();
    private final List<Consumer<Peer>> lossListeners = new ArrayList<>();
    private Predicate<Id> shunned = site -> false;
    private boolean closed;

    public Messenger(Loop loop, Transport transport, RandomGenerator random) {
        this.loop = loop;
        this.transport = transport;
        this.calls = new Calls(loop, transport, random);
    }

    public Loop loop() {
        return loop;
    }

    public Peer self() {
        return transport.self();
    }

    public <M extends Message> void on(Class<M> type, BiConsumer<Peer, M> handler) {
        route(new Route<>(type, (from, message, unused) -> handler.accept(from, message)));
    }

    @SuppressWarnings("unchecked") // A reply takes any record; R only holds the handler to the right one.
    public <R extends Record, Q extends Request<R>> void serve(Class<Q> type, Handler<Q, R> handler) {
        route(new Route<>(type, (Handler<Q, Record>) handler));
    }

    /** As {@link #serve}, but refuses peers of other sites. */
    public <R extends Record, Q extends Request<R>> void serveSite(Class<Q> type, Handler<Q, R> handler) {
        serve(type, (Peer from, Q request, Reply<R> reply) -> {
            if (isOfOwnSite(from)) {
                handler.handle(from, request, reply);
            } else {
                reply.refuse("it belongs to another site");
            }
        });
    }

    public boolean isOfOwnSite(Peer peer) {
        return peer.site().equals(self().site());
    }

    /** Hears of every link that breaks or cannot be made: a hint, well before any deadline, that a peer is gone. */
    public void onLoss(Consumer<Peer> listener) {
        lossListeners.add(listener);
    }

    /** Has nothing more to do with the sites that pass the test, except to tell them so. */
    public void shun(Predicate<Id> sites) {
        shunned = sites;
    }

    public void tell(Peer to, Message message) {
        send(to, message, 0);
    }

    /** Calls exactly one of the two, on a later turn of the loop, unless the messenger closes first. */
    public <R extends Record> void ask(
            Peer to, Request<R> request, Duration deadline, Consumer<R> onReply, Consumer<Failure> onFailure) {
        if (!closed) {
            send(to, request, calls.open(to, request, deadline, (from, reply) -> onReply.accept(reply), onFailure));
        }
    }

    /** As {@link #ask}, of whichever node listens at an address; and says who that was. */
    public <R extends Record> void askAt(
            String address,
            Request<R> request,
            Duration deadline,
            BiConsumer<Peer, R> onReply,
            Consumer<Failure> onFailure) {
        if (!closed) {
            send(Peer.at(address), request, calls.open(Peer.at(address), request, deadline, onReply, onFailure));
        }
    }

    /** See {@link Transport#isBusyWith}. */
    public boolean isBusyWith(Peer peer) {
        return transport.isBusyWith(peer);
    }

    public void close() {
        closed = true;
        calls.abandon();
        transport.close();
    }

    @Override
    public void received(Peer from, ByteBuffer frame) {
        try {
            WireReader in = new WireReader(frame);
            Header header = in.read(Header.class);
            if (isShunned(from)) {
                turnAway(from, header);
                return;
            }
            switch (header.kind) {
                case MESSAGE -> dispatch(from, header, in);
                case REPLY -> calls.replied(from, header.call, in::readLast);
                case REFUSAL -> calls.refused(from, header.call, in.readLast(String.class));
            }
        } catch (MalformedException e) {
            LOG.warn("Dropped a message from {}: {}", from, e.getMessage());
        }
    }

    @Override
    public void lost(Peer peer, String reason) {
        calls.unreachable(peer, reason);
        lossListeners.forEach(listener -> listener.accept(peer));
    }

    private void route(Route<?> route) {
        Route<?> taken = routes.put(Wire.tag(route.type), route);
        checkState(taken == null, "%s shares its tag with another message", route.type);
    }

    private void send(Peer to, Message message, long call) {
        if (closed) {
            return;
        }
        int tag = Wire.tag(message.getClass());
        if (to.equals(self())) {
            loop.execute(() -> deliver(to, routes.get(tag), message, call));
        } else if (isShunned(to)) {
            loop.execute(() -> calls.unreachable(to, EXPELLED));
        } else {
            transmit(to, new Header(Kind.MESSAGE, tag, call), message, message instanceof Message.Urgent);
        }
    }

    private boolean isShunned(Peer peer) {
        return !isOfOwnSite(peer) && shunned.test(peer.site());
    }

    private void turnAway(Peer from, Header header) {
        if (header.kind != Kind.MESSAGE) {
            calls.refused(from, header.call, EXPELLED);
        } else if (header.call != 0) {
            new Answer(from, header.call, true).refuse("your site has been expelled");
        }
    }

    private void transmit(Peer to, Header header, Object body, boolean urgent) {
        transport.send(to, new WireWriter().write(header).write(body).toArray(), urgent);
    }

    private void dispatch(Peer from, Header header, WireReader in) {
        Route<?> route = routes.get(header.tag);
        deliver(from, route, route == null ? header : in.readLast(route.type), header.call);
    }

    private void deliver(Peer from, @Nullable Route<?> route, Object message, long call) {
        if (closed) {
            return;
        }
        Answer answer = new Answer(from, call, message instanceof Message.Urgent);
        if (route != null) {
            route.deliver(from, message, answer);
        } else if (call != 0) {
            answer.refuse("it does not serve that request");
        }
    }

    private final class Answer implements Reply<Record> {
        private final Peer to;
        private final long call;
        private final boolean urgent;

        Answer(Peer to, long call, boolean urgent) {
            this.to = to;
            this.call = call;
            this.urgent = urgent;
        }

        @Override
        public void send(Record reply) {
            answer(Kind.REPLY, reply, () -> calls.replied(to, call, type -> reply));
        }

        @Override
        public void refuse(String reason) {
            answer(Kind.REFUSAL, reason, () -> calls.refused(to, call, reason));
        }

        private void answer(Kind kind, Object body, Runnable locally) {
            if (to.equals(self())) {
                loop.execute(locally);
            } else if (!closed) {
                transmit(to, new Header(kind, 0, call), body, urgent);
            }
        }
    }
}
