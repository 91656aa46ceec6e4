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

/** Runs {@link AuditedVerificationPolicy} for one job. */
final class AuditVerifier implements VerificationPolicy.Verifier {
    /** One site's provisional results. It has one batch under audit at a time, so each audit informs the next. */
    private static final class HeldResults {
        final Id site;
        final Deque<Ballot> waiting = new ArrayDeque<>();
        final List<Ballot> batch = new ArrayList<>();
        int unanswered;

        HeldResults(Id site) {
            this.site = site;
        }
    }

    private final Court court;
    private final AuditRate rate;
    private final Map<Id, HeldResults> heldBySite = new HashMap<>();
    private final Set<HeldResults> unaudited = new LinkedHashSet<>();
    private final Map<Ballot, HeldResults> audits = new HashMap<>();

    AuditVerifier(Court court) {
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
            // A failure is the easiest result for cheaters to forge and to agree on.
            askTrusted(ballot);
        } else if (votes.size() > 1) {
            pass(ballot, first.group());
        } else if (audits.containsKey(ballot)) {
            audit(ballot, court.standing(first.site()));
        } else {
            hold(ballot, first.site());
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
        HeldResults held = heldBySite.remove(site);
        unaudited.remove(held);
        audits.values().removeIf(each -> each == held);
    }

    @Override
    public void abandoned(Ballot ballot) {
        answered(ballot);
    }

    /** No site is blacklisted until trusted nodes have given the same result twice. */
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

    private void hold(Ballot ballot, Id site) {
        HeldResults held = heldBySite.computeIfAbsent(site, HeldResults::new);
        held.waiting.add(ballot);
        startBatchIfFull(held);
    }

    private void startBatchIfFull(HeldResults held) {
        if (held.batch.isEmpty() && !held.waiting.isEmpty()) {
            unaudited.add(held);
            if (held.waiting.size() >= rate.batchSize(court.standing(held.site))) {
                startBatch(held);
            }
        }
    }

    private void startBatch(HeldResults held) {
        unaudited.remove(held);
        Standing standing = court.standing(held.site);
        long size = standing.passed() < AuditRate.TRUSTED_CHECKS
                ? AuditRate.TRUSTED_CHECKS - standing.passed()
                : Long.MAX_VALUE;
        while (!held.waiting.isEmpty() && held.batch.size() < size) {
            Ballot ballot = held.waiting.remove();
            if (isUnchecked(ballot)) {
                held.batch.add(ballot);
            }
        }
        held.unanswered = rate.audits(standing, held.batch.size());
        for (int i = 0; i < held.unanswered; i++) {
            Collections.swap(held.batch, i, i + court.random().nextInt(held.batch.size() - i));
            audits.put(held.batch.get(i), held);
            audit(held.batch.get(i), standing);
        }
        if (held.unanswered == 0) {
            release(held);
        }
    }

    private void audit(Ballot ballot, Standing standing) {
        if (rate.goesToTrusted(standing)) {
            askTrusted(ballot);
        } else {
            ballot.askAnother(site -> court.standing(site).passed() >= AuditRate.TRUSTED_CHECKS);
        }
    }

    private void answered(Ballot ballot) {
        HeldResults held = audits.isEmpty() ? null : audits.remove(ballot);
        if (held != null && --held.unanswered == 0) {
            release(held);
        }
    }

    private void release(HeldResults held) {
        if (court.standing(held.site).blacklisted()) {
            return;
        }
        List<Ballot> released =
                held.batch.stream().filter(AuditVerifier::isUnchecked).toList();
        held.batch.clear();
        released.forEach(ballot -> ballot.accept(ballot.votes().get(0).group()));
        court.clear(held.site, released.size(), 0);
        startBatchIfFull(held);
    }

    /** A task that got a second vote by chance, from a copy, is decided by that vote and not by its batch. */
    private static boolean isUnchecked(Ballot ballot) {
        return ballot.isOpen() && !ballot.isPending() && ballot.votes().size() == 1;
    }

    private static void askTrusted(Ballot ballot) {
        ballot.askAnother(site -> false);
    }
}
