package org.ciranda.sim;

import java.util.List;
import org.ciranda.internal.client.GridClient;
import org.ciranda.internal.node.TaskLayer;
import org.ciranda.internal.rpc.TransportMessenger;

/** A machine that runs a client. */
public final class SimClient extends SimPeer {
    private final GridClient client;

    SimClient(SimGrid grid, String name, String site, List<String> addresses) {
        super(grid, name);
        setSite(site);
        Life life = boot("");
        TransportMessenger messenger = new TransportMessenger(
                life.loop(), life.transport(), life.environment().random());
        life.transport().start(messenger);
        client = TaskLayer.client(life.environment(), messenger, addresses);
    }

    @Override
    public GridClient client() {
        return client;
    }
}
