package org.ciranda.comm;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Sends one request to several peers, and hands over the replies once each has answered or failed to. */
public final class ScatterGather<R extends Record> {
    private final Map<Peer, R> replies = new LinkedHashMap<>();
    private final Consumer<Map<Peer, R>> then;
    private int awaited;

    private ScatterGather(int awaited, Consumer<Map<Peer, R>> then) {
        this.awaited = awaited;
        this.then = then;
    }

    public static <R extends Record> void from(
            Messenger messenger,
            Collection<Peer> peers,
            Request<R> request,
            Duration deadline,
            Consumer<Map<Peer, R>> then) {
        ScatterGather<R> gather = new ScatterGather<>(peers.size() + 1, then);
        for (Peer peer : peers) {
            messenger.ask(peer, request, deadline, reply -> gather.replied(peer, reply), failure -> gather.count());
        }
        gather.count();
    }

    private void replied(Peer peer, R reply) {
        replies.put(peer, reply);
        count();
    }

    private void count() {
        if (--awaited == 0) {
            then.accept(replies);
        }
    }
}
