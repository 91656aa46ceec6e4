package org.ciranda.p2p.parts;

import java.util.function.BiConsumer;
import org.ciranda.comm.Message;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Reply;
import org.ciranda.comm.Request;

/** Passes an overlay's messages to their handlers only while this node is on the ring. */
public final class MessageGate {
    private final Messenger messenger;
    private boolean open;

    public MessageGate(Messenger messenger) {
        this.messenger = messenger;
    }

    public void open() {
        open = true;
    }

    public void close() {
        open = false;
    }

    public boolean isOpen() {
        return open;
    }

    public <R extends Record, Q extends Request<R>> void serve(Class<Q> type, Messenger.Handler<Q, R> handler) {
        messenger.serve(type, (Peer from, Q request, Reply<R> reply) -> {
            if (open) {
                handler.handle(from, request, reply);
            } else {
                reply.refuse("it is not on the ring");
            }
        });
    }

    /** Ignores messages from clients, and from another node that has this node's id. */
    public <M extends Message> void on(Class<M> type, BiConsumer<Peer, M> handler) {
        messenger.on(type, (from, message) -> {
            if (open && !from.isClient() && !from.id().equals(messenger.self().id())) {
                handler.accept(from, message);
            }
        });
    }
}
