package org.ciranda.internal.policies.allocation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.ciranda.comm.Id;
import org.ciranda.event.AttemptState;
import org.ciranda.task.policy.AttemptView;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.MachineView;
import org.ciranda.task.policy.NodeView;

/**
 * What each node is worth to one job. After n results from it,
 *
 * <pre>score = reliability² × declared^(1 − s) × pace^(s × weight),   s = n / (n + 2)</pre>
 *
 * Every factor is 1 for a typical node that never fails, so none needs a unit.
 */
final class NodeScores {
    /** After this many results, what was seen counts as much as what was declared. */
    private static final double RESULTS_FOR_EQUAL_WEIGHT = 2;

    private static final long PRESENCE_INTERVAL_MICROS = 1_000_000;

    private record HardwareFeature(ToDoubleFunction<MachineView> value, double weight, double typicalLog) {
        /** A feature that the node does not declare counts as typical. */
        double logScore(MachineView machine) {
            double stated = value.applyAsDouble(machine);
            return stated > 0 && !Double.isNaN(typicalLog) ? weight * (Math.log(stated) - typicalLog) : 0;
        }
    }

    private final Board board;
    private final RankedAllocationPolicy.ScoreWeights weights;
    private final Function<Id, NodeReliability> reliabilities;
    private final Map<NodeView, TurnaroundStats> turnarounds = new LinkedHashMap<>();
    private List<HardwareFeature> features = List.of();
    private double totalTurnaround;
    private long results;
    private long presenceSampledAt;

    NodeScores(Board board, RankedAllocationPolicy.ScoreWeights weights, Function<Id, NodeReliability> reliabilities) {
        this.board = board;
        this.weights = weights;
        this.reliabilities = reliabilities;
    }

    double of(NodeView node) {
        double reliability = reliability(node).value();
        TurnaroundStats turnaround = turnaround(node);
        double seen = turnaround.count() / (turnaround.count() + RESULTS_FOR_EQUAL_WEIGHT);
        double pace = turnaround.count() == 0 ? 1 : totalTurnaround / results / turnaround.pessimisticMean();
        return Math.pow(reliability, 2)
                * Math.pow(declared(node.info().machine()), 1 - seen)
                * Math.pow(pace, seen * weights.turnaround());
    }

    /** Records, once a second, which of the job's nodes are present. */
    void samplePresence() {
        if (Math.abs(board.now() - presenceSampledAt) >= PRESENCE_INTERVAL_MICROS) {
            presenceSampledAt = board.now();
            board.nodes().forEach(this::turnaround);
            turnarounds.keySet().stream()
                    .filter(node -> !node.isGuest())
                    .forEach(node -> reliability(node).recordPresence(node.isEligible()));
        }
    }

    /** This policy makes no copies, so an attempt is cancelled only when its node has fallen silent or is leaving. */
    void ended(AttemptView attempt) {
        boolean succeeded = attempt.state() == AttemptState.DONE;
        reliability(attempt.node()).recordAttempt(succeeded);
        if (succeeded && attempt.task().cost() > 0) {
            double micros = (double) Math.max(1, board.now() - attempt.queued())
                    / attempt.task().cost();
            turnaround(attempt.node()).record(micros);
            totalTurnaround += micros;
            results++;
        }
    }

    void voted(NodeView node, boolean won) {
        reliability(node).recordVote(won);
    }

    private double declared(MachineView machine) {
        if (features.isEmpty()) {
            features = List.of(
                    feature(each -> each.hardware().megahertz(), weights.cpu()),
                    feature(each -> (double) each.memory(), weights.memory()),
                    feature(each -> (double) each.hardware().disk(), weights.disk()),
                    feature(each -> each.hardware().megabits(), weights.bandwidth()));
        }
        return Math.exp(features.stream()
                .mapToDouble(feature -> feature.logScore(machine))
                .sum());
    }

    /** The typical value is the geometric mean over the nodes that the job starts with. */
    private HardwareFeature feature(ToDoubleFunction<MachineView> value, double weight) {
        double typicalLog = board.nodes().stream()
                .mapToDouble(node -> value.applyAsDouble(node.info().machine()))
                .filter(stated -> stated > 0)
                .map(Math::log)
                .average()
                .orElse(Double.NaN);
        return new HardwareFeature(value, weight, typicalLog);
    }

    private NodeReliability reliability(NodeView node) {
        return reliabilities.apply(node.info().id());
    }

    private TurnaroundStats turnaround(NodeView node) {
        return turnarounds.computeIfAbsent(node, unused -> new TurnaroundStats());
    }
}
