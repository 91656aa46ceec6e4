package org.ciranda.sim;

import java.util.List;
import org.ciranda.comm.Messenger;
import org.ciranda.task.node.TaskLayer;
import org.ciranda.task.submit.Submitter;

/** A machine that runs a client. */
public final class SimClient extends SimPeer {
    private final Submitter submitter;

    SimClient(SimGrid grid, String name, String site, List<String> addresses) {
        super(grid, name);
        setSite(site);
        Life life = boot("");
        Messenger messenger =
                new Messenger(life.loop(), life.transport(), life.world().random());
        life.transport().start(messenger);
        submitter = TaskLayer.client(life.world(), messenger, addresses);
    }

    @Override
    public Submitter submitter() {
        return submitter;
    }
}
