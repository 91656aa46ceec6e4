package org.ciranda.task.submit;

import org.ciranda.task.log.JobMessages.Found;
import org.ciranda.task.log.JobMessages.Holding;
import org.ciranda.task.log.JobMessages.Role;
import java.util.Collection;
import java.util.stream.Collectors;
import java.util.Comparator;
import org.ciranda.event.JobState;
import org.ciranda.task.JobStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Peer;

/**
 * What the nodes that answered know of one job.
 *
 * @param holdings those that can do most for a submitter first; never empty
 */
public record JobReport(List<Holding> holdings) {
    static List<JobReport> merge(Collection<Found> answers) {
        Comparator<Holding> best = Comparator.comparing(Holding::role)
                .thenComparingLong(Holding::epoch)
                .thenComparingLong(Holding::length)
                .reversed();
        return answers.stream()
                .flatMap(found -> found.jobs().stream())
                .sorted(best)
                .collect(Collectors.groupingBy(holding -> holding.status().id(), LinkedHashMap::new, Collectors.toList()))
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

    public Optional<Peer> keeper() {
        Holding best = holdings.get(0);
        return Optional.of(best.node()).filter(node -> best.role() == Role.SERVER && best.status().state() == JobState.RUNNING);
    }

    public JobStatus status() {
        JobStatus status = holdings.get(0).status();
        return role() == Role.STRANDED ? status.noting(whyStranded()) : status;
    }

    private String whyStranded() {
        Optional<String> trouble = holdings.stream().filter(each -> each.length() == 0).map(each -> each.status().note()).findFirst();
        long answering = holders().stream()
                .filter(holder -> holdings.stream().anyMatch(each -> each.node().id().equals(holder.id())))
                .count();
        int needed = holders().size() / 2 + 1;
        return trouble.orElse(answering >= needed
                ? "its holders are choosing a keeper"
                : "only %d of its %d holders can be reached, and it needs %d".formatted(answering, holders().size(), needed));
    }
}
