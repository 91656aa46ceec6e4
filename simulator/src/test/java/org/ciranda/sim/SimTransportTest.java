package org.ciranda.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.ciranda.comm.Id;
import org.ciranda.comm.Peer;
import org.ciranda.comm.testing.End;
import org.ciranda.comm.testing.TransportContract;

class SimTransportTest extends TransportContract {
    private static final Id SITE = new Id(1, 1, 1);

    private final Simulation simulation = new Simulation(1);
    private final SimNetwork network = new SimNetwork(simulation);
    private final Map<End, SimTransport> transports = new HashMap<>();

    @Override
    protected End node() {
        return start("n" + transports.size());
    }

    @Override
    protected End client() {
        return start("");
    }

    @Override
    protected void kill(End end) {
        transports.get(end).close();
    }

    @Override
    protected <T> T await(CompletableFuture<T> result) {
        assertThat(simulation.runUntil(result::isDone, Duration.ofMinutes(1))).isTrue();
        return result.join();
    }

    private End start(String address) {
        String machine = "m" + transports.size();
        SimLoop loop = new SimLoop(simulation);
        Peer self = new Peer(Id.random(simulation.random(machine)), SITE, address);
        SimTransport transport = new SimTransport(network, machine, self, loop);
        End end = new End(loop, transport);
        transports.put(end, transport);
        await(end.started);
        return end;
    }
}
