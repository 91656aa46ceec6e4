package org.ciranda.internal.client;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.ciranda.comm.Peer;
import org.ciranda.event.JobState;
import org.ciranda.internal.protocol.ClientMessages.FoundJobs;
import org.ciranda.internal.protocol.ClientMessages.HolderStatus;
import org.ciranda.internal.protocol.ClientMessages.Role;
import org.ciranda.internal.protocol.JobStatus;

/**
 * What the nodes that answered know of one job.
 *
 * @param holdings those that can do most for a submitter first; never empty
 */
public record JobReport(List<HolderStatus> holdings) {
    static List<JobReport> merge(Collection<FoundJobs> answers) {
        Comparator<HolderStatus> best = Comparator.comparing(HolderStatus::role)
                .thenComparingLong(HolderStatus::term)
                .thenComparingLong(HolderStatus::length)
                .reversed();
        return answers.stream()
                .flatMap(found -> found.jobs().stream())
                .sorted(best)
                .collect(Collectors.groupingBy(
                        holderStatus -> holderStatus.status().id(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(JobReport::new)
                .sorted(Comparator.comparingLong(report -> -report.status().created()))
                .toList();
    }

    public Role role() {
        return holdings.get(0).role();
    }

    public List<Peer> holders() {
        return holdings.get(0).holders();
    }

    /** Those that answered, the likeliest to serve it first. */
    List<Peer> nodes() {
        return holdings.stream().map(HolderStatus::node).toList();
    }

    public Optional<Peer> keeper() {
        HolderStatus best = holdings.get(0);
        return Optional.of(best.node())
                .filter(node -> best.role() == Role.SERVES_LOG && best.status().state() == JobState.RUNNING);
    }

    public JobStatus status() {
        JobStatus status = holdings.get(0).status();
        return role() == Role.LEADERLESS ? status.noting(whyStranded()) : status;
    }

    public boolean lacksMajority() {
        return role() == Role.LEADERLESS && answering() < needed();
    }

    private long answering() {
        return holders().stream()
                .filter(holder -> holdings.stream()
                        .anyMatch(each -> each.node().id().equals(holder.id())
                                && each.problem().isEmpty()))
                .count();
    }

    private int needed() {
        return holders().size() / 2 + 1;
    }

    /** Why a job that has ended has no results on the nodes that answered. */
    public String whyNoResults() {
        return problem().orElse("they are kept for a week after they are collected");
    }

    /** Whether every holder has answered, and none has the results. */
    boolean resultsAreGone() {
        return role() == Role.KNOWS_END
                && holders().stream()
                        .allMatch(holder -> holdings.stream()
                                .anyMatch(
                                        each -> each.node().id().equals(holder.id()) && each.role() == Role.KNOWS_END));
    }

    private Optional<String> problem() {
        return holdings.stream()
                .map(HolderStatus::problem)
                .filter(problem -> !problem.isEmpty())
                .findFirst();
    }

    private String whyStranded() {
        return problem()
                .orElse(
                        !lacksMajority()
                                ? "its holders are choosing a keeper"
                                : "only %d of its %d holders can be reached, and it needs %d; its counts may be behind"
                                        .formatted(answering(), holders().size(), needed()));
    }
}
