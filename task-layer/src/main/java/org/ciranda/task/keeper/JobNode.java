package org.ciranda.task.keeper;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.task.Attempt;
import org.ciranda.task.Claim;
import org.ciranda.task.JobSpec;
import org.ciranda.task.Limits;
import org.ciranda.task.NodeInfo;
import org.ciranda.task.TaskMessages.Away;
import org.ciranda.task.TaskMessages.Drop;
import org.ciranda.task.TaskMessages.Introduction;
import org.ciranda.task.TaskMessages.Place;
import org.ciranda.task.policy.NodeView;

/** A node, as one job's keeper knows it. */
final class JobNode implements NodeView {
    static final int STRIKES = 3;

    final LeaseChain leases = new LeaseChain();
    private final List<Attempt> placed = new ArrayList<>();
    private final List<Long> dropped = new ArrayList<>();

    /** By {@link Claim#key}. */
    final Map<Long, Lease> spotChecks = new HashMap<>(0);

    NodeInfo info;

    /** Whether it is on the roster, and meets the job's requirements. */
    boolean fit;

    boolean guest;

    /** Whether nothing that it says counts any more. */
    boolean barred;

    boolean free;
    long delivered;
    long pauseLogged;
    boolean leaving;
    Optional<Away> away = Optional.empty();
    boolean suspected;
    boolean eligible;

    /** Whether it has answered since it was last in doubt, and so surely has the job's spec. */
    boolean heard;

    int silentBeats;

    /** Tasks in a row that failed here and then gave a result elsewhere. */
    int strikes;

    /** Beats for which a steal that it takes part in still counts as under way. */
    int stealingBeats;

    boolean changed;
    boolean hasMail;

    JobNode(NodeInfo info) {
        this.info = info;
    }

    Id id() {
        return info.id();
    }

    Id site() {
        return info.peer().site();
    }

    Peer peer() {
        return info.peer();
    }

    boolean isSetAside() {
        return strikes >= STRIKES;
    }

    void place(Attempt attempt) {
        placed.add(attempt);
    }

    void drop(Claim claim) {
        dropped.add(claim.key());
    }

    void sendMail(Messenger messenger, JobSpec job, List<Id> trusted, long epoch) {
        Optional<Introduction> spec =
                heard ? Optional.empty() : Optional.of(new Introduction(job, guest ? List.of() : trusted));
        if (placed.isEmpty() && !heard && fit) {
            messenger.tell(peer(), new Place(job.id(), epoch, spec, List.of()));
        }
        for (List<Attempt> batch : Limits.batches(placed, Attempt::weight)) {
            messenger.tell(peer(), new Place(job.id(), epoch, spec, List.copyOf(batch)));
        }
        if (!dropped.isEmpty()) {
            messenger.tell(peer(), new Drop(job.id(), List.copyOf(dropped)));
        }
        placed.clear();
        dropped.clear();
        hasMail = false;
    }

    @Override
    public NodeInfo info() {
        return info;
    }

    @Override
    public boolean isEligible() {
        return eligible && !guest;
    }

    @Override
    public boolean isGuest() {
        return guest;
    }

    @Override
    public boolean isStealing() {
        return stealingBeats > 0;
    }

    @Override
    public Collection<Lease> attempts() {
        return leases;
    }
}
