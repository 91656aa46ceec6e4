package org.ciranda.internal.keeper;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.ciranda.comm.Id;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.task.policy.SharingPolicy;
import org.ciranda.task.policy.Standing;
import org.ciranda.task.policy.VerificationPolicy;

/** Holds provisional results, shows them to the verification policy, and carries out what it decides. */
final class Ballots implements VerificationPolicy.Court {
    /** With this much held, the policy is told to decide. */
    private static final long HELD_BYTES = 64 << 20;

    /** Ends a task with the result, or the failure, that has won. */
    interface Acceptance {
        void accept(Votes.Cast winner);
    }

    private final Docket docket;
    private final Keeper.Services services;
    private final ResultComparer comparer;
    private final SharingPolicy.Tab tab;
    private final SpotChecks spotChecks = new SpotChecks();

    /** Those that have a guest's vote, with the bytes that they hold. */
    private final Map<Votes, Long> held = new LinkedHashMap<>();

    private final Set<Id> guestVoters = new LinkedHashSet<>();
    private VerificationPolicy.Verifier verifier = ballot -> {};
    private Acceptance acceptance = winner -> {};
    private BiConsumer<JobNode, Boolean> voteListener = (node, won) -> {};
    private long heldBytes;
    private boolean believesTrusted;
    private boolean barsChanged;

    Ballots(Docket docket, Keeper.Services services, ResultComparer comparer) {
        this.docket = docket;
        this.services = services;
        this.comparer = comparer;
        this.tab = services.sharing().tab(docket.job().site(), services.ledger());
    }

    void open(VerificationPolicy policy, Acceptance onAccept, BiConsumer<JobNode, Boolean> onVote) {
        voteListener = onVote;
        acceptance = onAccept;
        verifier = policy.verifier(this);
        believesTrusted = verifier.believesTrusted();
    }

    SharingPolicy.Tab tab() {
        return tab;
    }

    void vote(Lease lease, AttemptResult attemptResult) {
        TaskRecord task = lease.task;
        lease.voted = true;
        long micros = lease.node.site().equals(docket.job().site())
                ? attemptResult.took()
                : docket.leases().now() - lease.seenRunning;
        Votes.Cast cast = new Votes.Cast(lease, attemptResult, !lease.node.guest, Math.max(1, micros) / 1e6, 0);
        if (task.votes == null && cast.trusted() && believesTrusted) {
            tab.ran(cast.site(), cast.seconds(), task.cost);
            acceptance.accept(cast);
            return;
        }
        if (task.votes == null) {
            task.votes = new Votes(task, this);
        }
        Votes votes = task.votes;
        if (!votes.admits(lease)) {
            reconsider(task);
            return;
        }
        if (lease.node.guest && !task.spotCheck) {
            guestVoters.add(lease.node.site());
            held.merge(votes, attemptResult.weight(), Long::sum);
            heldBytes += attemptResult.weight();
        }
        votes.add(cast);
    }

    /** The task has ended, whether by a verdict or not. */
    void ended(TaskRecord task, boolean byVerdict) {
        if (task.votes != null) {
            release(task.votes);
            if (!byVerdict) {
                verifier.abandoned(task.votes);
            }
        }
    }

    /** Called once in each pass. */
    void review(boolean draining) {
        while (barsChanged) {
            barsChanged = false;
            docket.eligibility().bookChanged();
            docket.refreshNodes();
            guestVoters.stream().filter(this::isBarred).toList().forEach(this::discard);
        }
        if (draining || heldBytes > HELD_BYTES) {
            verifier.draining();
        }
    }

    void barsChanged() {
        barsChanged = true;
    }

    boolean isUnsettled() {
        return barsChanged;
    }

    boolean employs(JobNode guest) {
        return verifier.employs(guest.site());
    }

    /** A task whose result is known, if that is what this guest should get next. */
    Optional<TaskRecord> spotCheckFor(JobNode guest) {
        return verifier.spotChecks(guest.site()) ? spotChecks.draw(guest.site(), random(), this) : Optional.empty();
    }

    boolean isBarred(Id site) {
        return docket.eligibility().isBarred(site);
    }

    void compare(AttemptResult a, AttemptResult b, Consumer<Boolean> answer) {
        comparer.compare(a, b, answer);
    }

    void voted(Votes votes) {
        // A spot-check starts with its known result, which is no news.
        if (!votes.isSpotCheck() || votes.casts().size() > 1) {
            verifier.voted(votes);
        }
        reconsider(votes.task);
    }

    /** A ballot has lost a vote, or did not get the one that was on its way. */
    void thinned(Votes votes) {
        if (votes.isEmpty()) {
            release(votes);
            votes.task.votes = null;
        }
        reconsider(votes.task);
    }

    void reconsider(TaskRecord task) {
        docket.pending().reconsider(task);
    }

    /** A trusted node's own result is handed out rather than a guest's that is only close to it. */
    void accept(Votes votes, int group) {
        Votes.Cast winner = null;
        for (Votes.Cast cast : votes.casts()) {
            if (votes.casts().size() > 1) {
                voteListener.accept(cast.lease().node, cast.group() == group);
            }
            if (cast.group() == group && (cast.trusted() || !isBarred(cast.site()))) {
                winner = winner == null || (cast.trusted() && !winner.trusted()) ? cast : winner;
                tab.ran(cast.site(), cast.seconds(), votes.task.cost);
            }
        }
        if (winner != null) {
            if (winner.trusted() && !docket.nodes().eligible().guests.isEmpty()) {
                spotChecks.remember(winner);
            }
            acceptance.accept(winner);
        }
    }

    @Override
    public double epsilon() {
        return docket.job().settings().epsilon();
    }

    @Override
    public RandomGenerator random() {
        return services.random();
    }

    @Override
    public List<JobNode> trusted() {
        return docket.nodes().eligible().trusted;
    }

    @Override
    public List<JobNode> guests() {
        return docket.nodes().eligible().guests;
    }

    @Override
    public int barred() {
        return services.ledger().barred().size();
    }

    @Override
    public Standing standing(Id site) {
        return services.ledger().standing(site);
    }

    @Override
    public void clear(Id site, long results, long passed) {
        services.ledger().cleared(site, results, passed);
    }

    @Override
    public void blacklist(Id site) {
        if (docket.eligibility().isGuest(site) && !isBarred(site)) {
            docket.eligibility().caught(site);
            docket.notice(
                    false,
                    "the site " + services.ledger().sites().name(site)
                            + " was caught forging a result, and is blacklisted");
            barsChanged();
        }
    }

    @Override
    public void dismissGuests(String reason) {
        if (docket.eligibility().dismissed().isEmpty()) {
            docket.eligibility().dismissGuests(reason);
            docket.notice(true, reason);
            barsChanged();
        }
    }

    private void discard(Id site) {
        guestVoters.remove(site);
        List<Votes> thinned =
                held.keySet().stream().filter(votes -> votes.discard(site)).toList();
        thinned.forEach(this::thinned);
        verifier.barred(site);
        for (Votes votes : thinned) {
            if (votes.isOpen() && !votes.casts().isEmpty()) {
                voted(votes);
            }
        }
    }

    private void release(Votes votes) {
        Long bytes = held.isEmpty() ? null : held.remove(votes);
        heldBytes -= bytes == null ? 0 : bytes;
    }
}
