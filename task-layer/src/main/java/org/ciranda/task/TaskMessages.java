package org.ciranda.task;

import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Done;
import org.ciranda.comm.Id;
import org.ciranda.comm.Message;
import org.ciranda.comm.Peer;
import org.ciranda.comm.Request;

/** What a job's keeper and the nodes that run its tasks say to each other. */
public interface TaskMessages {
    int QUICKEST_BEAT_MILLIS = 250;

    /** A node is heard from once a beat, and names all that it holds once in this many. */
    int BEATS_PER_VOUCH = 8;

    /** A lease, in beats. Both sides count their own beats, so one that was frozen does not wake to blame the other. */
    int BEATS_PER_LEASE = 32;

    /**
     * From the keeper: attempts to queue. It introduces the job until the node has been heard from.
     *
     * @param epoch rises with each keeper of a durable job
     */
    record Place(JobId job, long epoch, Optional<Introduction> introduction, List<Attempt> attempts)
            implements Message {}

    /** @param trusted the sites among which the job's tasks may be stolen; empty, for a guest */
    record Introduction(JobSpec job, List<Id> trusted) {}

    /** From the keeper: these attempts, by {@link Claim#key}, are no longer needed. */
    record Drop(JobId job, List<Long> attempts) implements Message {}

    /** From the keeper: let a thief have some of your queue. */
    record Yield(JobId job, Peer thief, int count) implements Message {}

    /** From the keeper: the job is over. */
    record Close(JobId job) implements Message {}

    /** From a thief. Whatever it gets comes first, as a {@link Handover}, which counts however late it is. */
    record StealRequest(JobId job, boolean copy, int count) implements Request<Done> {}

    record Handover(JobId job, List<Attempt> attempts) implements Message {}

    /** From a victim to the keeper: a thief now has these, which may be none. */
    record Stolen(JobId job, Peer thief, List<Claim> claims) implements Message {}

    /**
     * To the keeper: a sign of life, which renews the leases that it names.
     *
     * @param now microseconds on the node's clock
     * @param free whether the node has a slot that no job is using
     * @param away present while the node stands back for its owner
     */
    record Vouch(
            JobId job,
            long now,
            boolean leaving,
            boolean free,
            Optional<Away> away,
            List<Claim> held,
            List<Start> running)
            implements Request<Receipt>, Message.Urgent {}

    record Start(Claim claim, long started, boolean paused) {}

    /** @param lastResort whether the node takes the job's tasks all the same, if no other will */
    record Away(Absence why, boolean lastResort) {}

    /** Where else the tasks of a node that is {@link Away} could go, among the nodes that the job trusts. */
    enum Outlook {
        UNKNOWN,
        NOWHERE,
        /** Into another node's queue. */
        BUSY,
        /** Into a free slot. */
        ROOM
    }

    /**
     * @param eligible whether the node may steal
     * @param beatMillis a keeper of many nodes wants to hear from each less often
     */
    record Receipt(boolean over, boolean eligible, int beatMillis, Outlook outlook) {}

    /** To the keeper: attempts that have ended. It confirms them once they are safe in the job's log. */
    record Report(JobId job, long now, List<Result> results) implements Request<Done> {}

    record Result(Claim claim, Finish finish) {}

    /** To the keeper of a job whose tasks run at most once: may this attempt start? */
    record AskToStart(JobId job, Claim claim) implements Request<Grant> {}

    record Grant(boolean granted) {}

    /** To the keeper: the job's allocation policy is not on this node, or has thrown here. */
    record Complaint(JobId job, boolean threw, String text) implements Message {}

    /** To the keeper: part of an attachment. The reply says where in the job's log it is safe. */
    record Attach(JobId job, Claim claim, Piece piece) implements Request<Position> {}

    record Position(long value) {}

    /** To the keeper: a checkpoint. */
    record Save(JobId job, Claim claim, Bytes state) implements Request<Done> {}
}
