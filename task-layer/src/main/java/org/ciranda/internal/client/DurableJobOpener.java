package org.ciranda.internal.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.ciranda.comm.Peer;
import org.ciranda.internal.jobstore.HolderSelection;
import org.ciranda.internal.protocol.ClientMessages.OpenJob;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.NodeInfo;

/** Gets a durable job started: find the site's nodes after its key, choose the holders, and have one of them open the log. */
final class DurableJobOpener {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int ROUNDS = 5;

    private final GridClient client;
    private final JobSpec job;
    private final Consumer<List<Peer>> opened;
    private final Consumer<String> failed;
    private List<Peer> holders = List.of();
    private int asked;
    private int rounds;

    DurableJobOpener(GridClient client, JobSpec job, Consumer<List<Peer>> opened, Consumer<String> failed) {
        this.client = client;
        this.job = job;
        this.opened = opened;
        this.failed = failed;
    }

    void start() {
        client.directory()
                .nodesFrom(job.id().key(), found -> choose(found.nodes()), reason -> later(this::start, reason));
    }

    /**
     * The one holder that had the log may have lost or damaged it before any other got it. Or it may only be out of reach, so this
     * failing proves nothing.
     */
    void again() {
        client.messenger()
                .ask(
                        holders.get(++asked % holders.size()),
                        new OpenJob(job, holders),
                        TIMEOUT,
                        done -> {},
                        failure -> {});
    }

    private void choose(List<NodeInfo> nodes) {
        holders = HolderSelection.forNewJob(job.id(), job.site(), nodes);
        if (holders.isEmpty()) {
            failed.accept("its site has no node to keep it");
        } else {
            ask();
        }
    }

    /** The holders never change from here on: one that did not answer may still have started the log. */
    private void ask() {

        Peer holder = holders.get(asked % holders.size());
        client.messenger()
                .ask(
                        holder,
                        new OpenJob(job, holders),
                        TIMEOUT,
                        done -> {
                            List<Peer> order = new ArrayList<>(holders);
                            Collections.swap(order, 0, holders.indexOf(holder));
                            opened.accept(order);
                        },
                        failure -> {
                            if (++asked % holders.size() == 0) {
                                later(this::ask, holder.address() + ": " + failure.reason());
                            } else {
                                ask();
                            }
                        });
    }

    private void later(Runnable step, String reason) {
        if (++rounds < ROUNDS) {
            client.messenger().loop().schedule(PAUSE, step);
        } else {
            failed.accept("no node would take it (" + reason + ")");
        }
    }
}
