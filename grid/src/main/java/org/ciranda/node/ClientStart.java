package org.ciranda.node;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Middleware;
import org.ciranda.comm.tls.SecureTransport;
import org.ciranda.task.node.TaskLayer;
import org.ciranda.task.node.World;
import org.ciranda.task.site.SiteList;
import org.ciranda.task.store.MemoryStorage;
import org.ciranda.task.submit.Submitter;

/** Assembles a real client. Blocks. */
final class ClientStart {
    private ClientStart() {}

    static LivePeer.Running connect(Equipment equipment, Admission admission) throws IOException {
        Home home = equipment.settings.home;
        List<String> addresses = new CopyOnWriteArrayList<>(equipment.addresses(admission, home));
        Middleware middleware = equipment.middleware(admission);
        Loop loop = middleware.loop();
        World world = equipment.world(loop, new SecretDice(), new MemoryStorage(), 0, home);
        SecureTransport transport = new SecureTransport(
                middleware, admission.identity(admission.site().newPeer()));
        Messenger messenger = new Messenger(loop, transport, world.random());
        Submitter submitter = Blocking.await(loop, (made, failed) -> {
            transport.start(messenger);
            made.accept(TaskLayer.client(world, messenger, addresses));
        });
        equipment.onClose(() -> Blocking.stop(loop, stopped -> {
            messenger.close();
            stopped.run();
        }));
        new FirstContact(
                        equipment.settings,
                        admission,
                        addresses,
                        () -> Blocking.await(loop, submitter.directory()::nodes))
                .make();

        // This is how the grid hears of a site that its founder has admitted or expelled.
        SiteList sites = home == null
                ? admission.sites()
                : new Founder(home).updated(admission).sites();
        if (home != null && new Founder(home).made(admission) && sites.version() > 1) {
            Blocking.<Boolean>await(loop, (done, failed) -> submitter.publish(sites, () -> done.accept(true), failed));
        }
        return new LivePeer.Running(
                world,
                transport.self(),
                admission.siteName(),
                Optional.empty(),
                Optional.empty(),
                submitter,
                ThisMachine.alias(),
                true);
    }
}
