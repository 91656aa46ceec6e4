package org.ciranda.comm.testing;

import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Done;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;
import org.ciranda.internal.rpc.Transport;
import org.ciranda.internal.rpc.TransportMessenger;

/** A peer for transport tests: it answers a few requests, and records the messages that it receives. */
public final class EchoPeer {
    public static final Duration TIMEOUT = Duration.ofSeconds(30);

    public record Echo(Bytes bytes) implements Request<Echoed> {}

    public record Echoed(Peer sender, Bytes bytes) {}

    public record Ping() implements Request<Done>, Message.Urgent {}

    record Ignored() implements Request<Done> {}

    record Note(int number) implements Message {}

    final AtomicInteger pings = new AtomicInteger();
    final Queue<Integer> notes = new ConcurrentLinkedQueue<>();
    final CompletableFuture<Peer> firstLoss = new CompletableFuture<>();
    public final CompletableFuture<Void> started;
    public final TransportMessenger messenger;

    public EchoPeer(Loop loop, Transport transport) {
        messenger = new TransportMessenger(loop, transport, new Random(1));
        messenger.serve(Echo.class, (from, echo, reply) -> reply.send(new Echoed(from, echo.bytes())));
        messenger.serve(Ignored.class, (from, ignored, reply) -> {});
        messenger.serve(Ping.class, (from, ping, reply) -> {
            pings.incrementAndGet();
            reply.send(new Done());
        });
        messenger.on(Note.class, (from, note) -> notes.add(note.number()));
        messenger.onLoss(firstLoss::complete);
        started = CompletableFuture.runAsync(() -> transport.start(messenger), loop);
    }

    public Peer self() {
        return messenger.self();
    }

    public Loop loop() {
        return messenger.loop();
    }

    public <R extends Record> CompletableFuture<R> ask(Peer to, Request<R> request) {
        return ask(to, request, TIMEOUT);
    }

    <R extends Record> CompletableFuture<R> ask(Peer to, Request<R> request, Duration deadline) {
        CompletableFuture<R> reply = new CompletableFuture<>();
        loop().execute(() -> messenger.ask(
                to,
                request,
                deadline,
                reply::complete,
                failure -> reply.completeExceptionally(new IOException(failure.toString()))));
        return reply;
    }
}
