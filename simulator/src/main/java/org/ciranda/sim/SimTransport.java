package org.ciranda.sim;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.internal.rpc.Transport;
import org.jspecify.annotations.Nullable;

/** One process's end of the simulated network. Like the real one it keeps order within a lane of a link, and no other. */
final class SimTransport implements Transport {
    /** How long a real link takes to give up on an end that says nothing. */
    private static final Duration SILENCE = Duration.ofSeconds(10);

    /** This end of a link. */
    private static final class Link {
        long urgentArrival;
        long ordinaryArrival;
        long busyUntil;
        boolean doomed;
        boolean broken;
    }

    private final SimNetwork network;
    private final Simulation simulation;
    private final String machine;
    private final Peer self;
    private final SimLoop loop;
    private final Map<SimTransport, Link> links = new LinkedHashMap<>();
    private @Nullable Receiver receiver;
    private long wireFree;
    private boolean dark;

    SimTransport(SimNetwork network, String machine, Peer self, SimLoop loop) {
        this.network = network;
        this.simulation = network.simulation();
        this.machine = machine;
        this.self = self;
        this.loop = loop;
    }

    @Override
    public Peer self() {
        return self;
    }

    @Override
    public void start(Receiver listener) {
        receiver = listener;
        network.attach(this);
    }

    @Override
    public void send(Peer to, byte[] frame, boolean urgent) {
        checkArgument(frame.length <= Message.MAX_BYTES, "A message of %s bytes is too large", frame.length);
        SimTransport target = network.find(to);
        if (target == null || !to.matches(target.self) || (to.isClient() && !links.containsKey(target))) {
            simulation.at(simulation.now() + 2 * network.delay(machine, machine), () -> lose(to, "connection refused"));
            return;
        }
        Link link = links.computeIfAbsent(target, unused -> new Link());
        long sending = network.carry(frame);
        if (!urgent) {
            wireFree = Math.max(wireFree, simulation.now()) + sending;
            link.busyUntil = wireFree - simulation.now() > 100_000_000 ? wireFree : link.busyUntil;
        }
        long arrival = (urgent ? simulation.now() + sending : wireFree) + network.delay(machine, target.machine);
        if (urgent) {
            arrival = link.urgentArrival = Math.max(arrival, link.urgentArrival);
        } else {
            arrival = link.ordinaryArrival = Math.max(arrival, link.ordinaryArrival);
        }
        simulation.at(arrival, () -> arrive(target, link, frame));
    }

    @Override
    public boolean isBusyWith(Peer peer) {
        SimTransport other = network.find(peer);
        return other != null
                && !network.isCut(machine, other.machine)
                && (isSendingTo(other) || other.isSendingTo(this));
    }

    /** What has been sent still arrives. */
    @Override
    public void close() {
        receiver = null;
        network.detach(this);
        links.forEach((other, link) -> {
            if (!network.isCut(machine, other.machine)) {
                long last = Math.max(simulation.now(), Math.max(link.urgentArrival, link.ordinaryArrival));
                simulation.at(
                        last + network.delay(machine, other.machine),
                        () -> other.breakLink(this, "it closed the link"));
            }
        });
        links.clear();
    }

    /** The machine is off: nothing answers, not even to refuse. */
    void goDark() {
        receiver = null;
        dark = true;
    }

    /** Breaks every link, losing what is on its way. */
    void reset() {
        for (SimTransport other : List.copyOf(links.keySet())) {
            breakLink(other, "connection reset");
            other.breakLink(this, "connection reset");
        }
    }

    private boolean isSendingTo(SimTransport other) {
        Link link = links.get(other);
        return link != null && link.busyUntil > simulation.now();
    }

    private void arrive(SimTransport target, Link link, byte[] frame) {
        if (link.broken) {
            return;
        }
        if (target.dark || network.isCut(machine, target.machine)) {
            if (!link.doomed) {
                link.doomed = true;
                simulation.after(SILENCE, () -> {
                    if (!link.broken) {
                        breakLink(target, "it does not answer");
                    }
                });
            }
        } else if (target.receiver == null) {
            breakLink(target, "connection reset");
        } else {
            target.links.computeIfAbsent(this, unused -> new Link());
            target.loop.execute(() -> target.deliver(self, frame));
        }
    }

    private void deliver(Peer from, byte[] frame) {
        if (receiver != null) {
            loop.charge(network.handlingNanos());
            receiver.received(from, ByteBuffer.wrap(frame));
        }
    }

    private void breakLink(SimTransport other, String reason) {
        Link link = links.remove(other);
        if (link != null) {
            link.broken = true;
            lose(other.self, reason);
        }
    }

    private void lose(Peer peer, String reason) {
        loop.execute(() -> {
            if (receiver != null) {
                receiver.lost(peer, reason);
            }
        });
    }
}
