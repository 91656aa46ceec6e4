package org.ciranda.internal.keeper;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.ciranda.internal.keeper.data.JobData;
import org.ciranda.internal.protocol.AttemptId;
import org.ciranda.internal.protocol.AttemptResult;
import org.ciranda.internal.protocol.EndReason;
import org.ciranda.internal.protocol.Envelope;
import org.ciranda.internal.protocol.ExecutorMessages.EndedAttempt;
import org.ciranda.internal.protocol.ExecutorMessages.ResultReport;
import org.ciranda.internal.protocol.ExecutorMessages.SaveCheckpoint;
import org.ciranda.internal.protocol.FetchFailure;

/** Takes in results and checkpoints from the nodes. One that names blobs or refs counts only once those are safe. */
final class OutputIntake {
    private final JobContext context;
    private final OpenTasks tasks;
    private final LeaseProtocol leases;
    private final JobData data;

    OutputIntake(JobContext context, OpenTasks tasks, LeaseProtocol leases, JobData data) {
        this.context = context;
        this.tasks = tasks;
        this.leases = leases;
        this.data = data;
    }

    /** @param taken runs, perhaps at once, when all the results have been taken. Otherwise the node must send them again */
    void results(JobNode node, ResultReport report, Runnable taken, Consumer<String> refused) {
        long clockOffset = context.clock().now() - report.now();
        List<EndedAttempt> linked = new ArrayList<>(0);
        for (EndedAttempt ended : report.results()) {
            AttemptResult result = ended.result();
            if (Envelope.isOne(result.value())
                    && (!node.isGuest()
                            || (AttemptResult.isFitForGuest(result.value()) && isOpen(node, ended.attemptId())))) {
                linked.add(ended);
            } else {
                leases.ended(node, ended, clockOffset);
            }
        }
        if (linked.isEmpty()) {
            taken.run();
            return;
        }
        Set<EndedAttempt> awaited = new HashSet<>(linked);
        for (EndedAttempt ended : linked) {
            AttemptId id = ended.attemptId();
            data.secureResult(node.peer(), id.task(), ended.result(), () -> isOpen(node, id), failure -> {
                if (failure.filter(why -> why.kind() == FetchFailure.Kind.UNREACHABLE)
                        .isPresent()) {
                    refused.accept(failure.get().reason());
                    return;
                }
                leases.ended(node, failure.map(why -> without(ended, why)).orElse(ended), clockOffset);
                if (awaited.remove(ended) && awaited.isEmpty()) {
                    taken.run();
                }
            });
        }
    }

    void checkpoint(JobNode node, SaveCheckpoint request, Runnable taken, Consumer<String> refused) {
        AttemptId id = request.attemptId();
        if (leases.renew(node, id) == null) {
            taken.run();
            return;
        }
        BooleanSupplier store = () -> {
            boolean stored = leases.saveCheckpoint(node, id, request.state());
            taken.run();
            return stored;
        };
        data.secureCheckpoint(
                node.peer(),
                id.task(),
                request.state(),
                () -> isOpen(node, id),
                store,
                failure -> refused.accept(failure.reason()));
    }

    /** A guest could otherwise fill the holders' disks with results that nobody asked it for. */
    private boolean isOpen(JobNode node, AttemptId id) {
        return node.isGuest()
                ? tasks.peek(id.task()) != null && leases.renew(node, id) != null
                : tasks.find(id.task()) != null;
    }

    private static EndedAttempt without(EndedAttempt ended, FetchFailure why) {
        AttemptResult result = ended.result();
        return new EndedAttempt(
                ended.attemptId(),
                why.kind() == FetchFailure.Kind.TOO_LARGE
                        ? AttemptResult.without(
                                EndReason.UNSENDABLE,
                                result.started(),
                                result.took(),
                                "its result cannot be kept: " + why.reason())
                        : AttemptResult.without(
                                EndReason.RETURNED,
                                result.started(),
                                result.took(),
                                "its result was lost on its node"));
    }
}
