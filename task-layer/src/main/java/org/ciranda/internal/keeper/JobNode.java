package org.ciranda.internal.keeper;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ciranda.comm.Id;
import org.ciranda.comm.Messenger;
import org.ciranda.comm.Peer;
import org.ciranda.internal.protocol.Attempt;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.ExecutorMessages.AssignAttempts;
import org.ciranda.internal.protocol.ExecutorMessages.CancelAttempts;
import org.ciranda.internal.protocol.ExecutorMessages.JobIntroduction;
import org.ciranda.internal.protocol.ExecutorMessages.Yielding;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.Limits;
import org.ciranda.internal.protocol.NodeInfo;
import org.ciranda.task.policy.NodeView;

/** A node, as one job's keeper knows it. */
final class JobNode implements NodeView {
    static final int STRIKES = 3;

    final LeaseList leases = new LeaseList();
    private final List<Attempt> placed = new ArrayList<>();
    private final List<Long> dropped = new ArrayList<>();

    /** By {@link AttemptId#key}. */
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
    Optional<Yielding> yielding = Optional.empty();
    boolean suspected;
    boolean eligible;

    /** Whether it has answered since it was last in doubt, and so surely has the job's spec. */
    boolean heard;

    int silentHeartbeats;

    /** Tasks in a row that failed here and then gave a result elsewhere. */
    int strikes;

    /** Beats for which a steal that it takes part in still counts as under way. */
    int stealingHeartbeats;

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

    void drop(AttemptId attemptId) {
        dropped.add(attemptId.key());
    }

    void sendMail(Messenger messenger, JobSpec job, List<Id> trusted, long term) {
        Optional<JobIntroduction> spec =
                heard ? Optional.empty() : Optional.of(new JobIntroduction(job, guest ? List.of() : trusted));
        if (placed.isEmpty() && !heard && fit) {
            messenger.tell(peer(), new AssignAttempts(job.id(), term, spec, List.of()));
        }
        for (List<Attempt> batch : Limits.batches(placed, Attempt::weight)) {
            messenger.tell(peer(), new AssignAttempts(job.id(), term, spec, List.copyOf(batch)));
        }
        if (!dropped.isEmpty()) {
            messenger.tell(peer(), new CancelAttempts(job.id(), List.copyOf(dropped)));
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
        return stealingHeartbeats > 0;
    }

    @Override
    public Collection<Lease> attempts() {
        return leases;
    }
}
