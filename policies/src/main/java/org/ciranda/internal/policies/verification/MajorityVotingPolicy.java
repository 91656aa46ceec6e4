package org.ciranda.internal.policies.verification;

import java.util.List;
import org.ciranda.task.policy.Parameters;
import org.ciranda.task.policy.Policy;
import org.ciranda.task.policy.VerificationPolicy;

/**
 * The first m equal results win, as in {@code majority:m=3}. A trusted node's wins alone, and nobody is blacklisted.
 */
public final class MajorityVotingPolicy implements VerificationPolicy {
    private final int votesNeeded;

    public MajorityVotingPolicy() {
        this(2);
    }

    private MajorityVotingPolicy(int votesNeeded) {
        this.votesNeeded = votesNeeded;
    }

    @Override
    public String name() {
        return "majority";
    }

    @Override
    public String description() {
        return "the first m equal results from different sites win";
    }

    @Override
    public Policy with(Parameters parameters) {
        return new MajorityVotingPolicy(parameters.count("m", 100, votesNeeded));
    }

    @Override
    public Verifier verifier(Court court) {
        return this::countVotes;
    }

    private void countVotes(Ballot ballot) {
        List<Vote> votes = ballot.votes();
        for (Vote vote : votes) {
            if (vote.trusted()
                    || votes.stream()
                                    .filter(other -> other.group() == vote.group())
                                    .count()
                            >= votesNeeded) {
                ballot.accept(vote.group());
                return;
            }
        }
        if (!ballot.isPending()) {
            ballot.askAnother(site -> true);
        }
    }
}
