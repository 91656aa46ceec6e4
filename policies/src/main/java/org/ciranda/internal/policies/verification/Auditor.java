package org.ciranda.internal.policies.verification;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.ciranda.comm.Id;
import org.ciranda.task.policy.Standing;
import org.ciranda.task.policy.VerificationPolicy;
import org.ciranda.task.policy.VerificationPolicy.Ballot;
import org.ciranda.task.policy.VerificationPolicy.Court;
import org.ciranda.task.policy.VerificationPolicy.Vote;

/** {@link Audited}, for one job. */
final class Auditor implements VerificationPolicy.Verifier {
    /** One site's provisional results. It has one batch under audit at a time, so each audit informs the next. */
    private static final class Pile {
        final Id site;
        final Deque<Ballot> gathered = new ArrayDeque<>();
        final List<Ballot> batch = new ArrayList<>();
        int unanswered;

        Pile(Id site) {
            this.site = site;
        }
    }

    private final Court court;
    private final AuditRate rate;
    private final Map<Id, Pile> piles = new HashMap<>();
    private final Set<Pile> unaudited = new LinkedHashSet<>();
    private final Map<Ballot, Pile> audits = new HashMap<>();

    Auditor(Court court) {
        this.court = court;
        this.rate = new AuditRate(court);
    }

    @Override
    public void voted(Ballot ballot) {
        List<Vote> votes = ballot.votes();
        Vote first = votes.get(0);
        if (votes.size() == 1 && first.trusted()) {
            ballot.accept(first.group());
            answered(ballot);
        } else if (ballot.isPending()) {
            return;
        } else if (votes.stream().anyMatch(Vote::trusted)) {
            judge(ballot, List.copyOf(votes));
        } else if (votes.stream().anyMatch(vote -> vote.failure() || vote.group() != first.group())) {
            // A failure is the cheapest thing to forge, and to agree on.
            askTrusted(ballot);
        } else if (votes.size() > 1) {
            pass(ballot, first.group());
        } else if (audits.containsKey(ballot)) {
            audit(ballot, court.standing(first.site()));
        } else {
            gather(ballot, first.site());
        }
    }

    @Override
    public boolean believesTrusted() {
        return true;
    }

    @Override
    public void draining() {
        if (!unaudited.isEmpty()) {
            List.copyOf(unaudited).forEach(this::startBatch);
        }
    }

    @Override
    public void barred(Id site) {
        Pile pile = piles.remove(site);
        unaudited.remove(pile);
        audits.values().removeIf(each -> each == pile);
    }

    @Override
    public void abandoned(Ballot ballot) {
        answered(ballot);
    }

    /** Nobody is blamed until trusted nodes have given the same result twice. */
    private void judge(Ballot ballot, List<Vote> votes) {
        List<Vote> trusted = votes.stream().filter(Vote::trusted).toList();
        int truth = trusted.get(0).group();
        if (trusted.stream().anyMatch(vote -> vote.group() != truth)) {
            court.dismissGuests(
                    "its results differ from one run to the next, so they cannot be checked, and it goes on with trusted sites alone");
            ballot.accept(truth);
        } else if (trusted.size() == 1 && votes.stream().anyMatch(vote -> vote.group() != truth)) {
            askTrusted(ballot);
        } else {
            votes.stream().filter(vote -> vote.group() != truth).forEach(vote -> court.blacklist(vote.site()));
            pass(ballot, truth);
        }
    }

    private void pass(Ballot ballot, int group) {
        for (Vote vote : ballot.votes()) {
            if (!vote.trusted() && vote.group() == group) {
                court.clear(vote.site(), 1, 1);
            }
        }
        ballot.accept(group);
        answered(ballot);
    }

    private void gather(Ballot ballot, Id site) {
        Pile pile = piles.computeIfAbsent(site, Pile::new);
        pile.gathered.add(ballot);
        consider(pile);
    }

    private void consider(Pile pile) {
        if (pile.batch.isEmpty() && !pile.gathered.isEmpty()) {
            unaudited.add(pile);
            if (pile.gathered.size() >= rate.batchSize(court.standing(pile.site))) {
                startBatch(pile);
            }
        }
    }

    private void startBatch(Pile pile) {
        unaudited.remove(pile);
        Standing standing = court.standing(pile.site);
        long size =
                standing.passed() < AuditRate.VOUCHED_FOR ? AuditRate.VOUCHED_FOR - standing.passed() : Long.MAX_VALUE;
        while (!pile.gathered.isEmpty() && pile.batch.size() < size) {
            Ballot ballot = pile.gathered.remove();
            if (isUnchecked(ballot)) {
                pile.batch.add(ballot);
            }
        }
        pile.unanswered = rate.audits(standing, pile.batch.size());
        for (int i = 0; i < pile.unanswered; i++) {
            Collections.swap(pile.batch, i, i + court.random().nextInt(pile.batch.size() - i));
            audits.put(pile.batch.get(i), pile);
            audit(pile.batch.get(i), standing);
        }
        if (pile.unanswered == 0) {
            release(pile);
        }
    }

    private void audit(Ballot ballot, Standing standing) {
        if (rate.goesToTrusted(standing)) {
            askTrusted(ballot);
        } else {
            ballot.askAnother(site -> court.standing(site).passed() >= AuditRate.VOUCHED_FOR);
        }
    }

    private void answered(Ballot ballot) {
        Pile pile = audits.isEmpty() ? null : audits.remove(ballot);
        if (pile != null && --pile.unanswered == 0) {
            release(pile);
        }
    }

    private void release(Pile pile) {
        if (court.standing(pile.site).blacklisted()) {
            return;
        }
        List<Ballot> released = pile.batch.stream().filter(Auditor::isUnchecked).toList();
        pile.batch.clear();
        released.forEach(ballot -> ballot.accept(ballot.votes().get(0).group()));
        court.clear(pile.site, released.size(), 0);
        consider(pile);
    }

    /** One that has gained a second vote by chance, from a copy, is decided by that. */
    private static boolean isUnchecked(Ballot ballot) {
        return ballot.isOpen() && !ballot.isPending() && ballot.votes().size() == 1;
    }

    private static void askTrusted(Ballot ballot) {
        ballot.askAnother(site -> false);
    }
}
