package org.ciranda.internal.policies.allocation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.ciranda.comm.Id;
import org.ciranda.event.AttemptState;
import org.ciranda.internal.protocol.MachineInfo;
import org.ciranda.task.policy.AttemptView;
import org.ciranda.task.policy.Board;
import org.ciranda.task.policy.NodeView;

/**
 * What each node is worth to one job. After n results from it,
 *
 * <pre>score = reliability² × declared^(1 − s) × pace^(s × weight),   s = n / (n + 2)</pre>
 *
 * Every factor is 1 for a typical node that never fails, so none needs a unit.
 */
final class Scores {
    /** After this many results, what was seen counts as much as what was declared. */
    private static final double RESULTS_TO_HALF = 2;

    private static final long ROLL_CALL_MICROS = 1_000_000;

    private record Feature(ToDoubleFunction<MachineInfo> value, double weight, double typicalLog) {
        /** What is not stated counts as typical. */
        double logScore(MachineInfo machine) {
            double stated = value.applyAsDouble(machine);
            return stated > 0 && !Double.isNaN(typicalLog) ? weight * (Math.log(stated) - typicalLog) : 0;
        }
    }

    private final Board board;
    private final Ranked.Weights weights;
    private final Function<Id, Reliability> reliabilities;
    private final Map<NodeView, Turnaround> turnarounds = new LinkedHashMap<>();
    private List<Feature> features = List.of();
    private double totalTurnaround;
    private long results;
    private long called;

    Scores(Board board, Ranked.Weights weights, Function<Id, Reliability> reliabilities) {
        this.board = board;
        this.weights = weights;
        this.reliabilities = reliabilities;
    }

    double of(NodeView node) {
        double reliability = reliability(node).share();
        Turnaround turnaround = turnaround(node);
        double seen = turnaround.count() / (turnaround.count() + RESULTS_TO_HALF);
        double pace = turnaround.count() == 0 ? 1 : totalTurnaround / results / turnaround.cautious();
        return Math.pow(reliability, 2)
                * Math.pow(declared(node.info().machine()), 1 - seen)
                * Math.pow(pace, seen * weights.turnaround());
    }

    /** Notes, once a second, which of the nodes that the job has known are silent or gone. */
    void callRoll() {
        if (Math.abs(board.now() - called) >= ROLL_CALL_MICROS) {
            called = board.now();
            board.nodes().forEach(this::turnaround);
            turnarounds.keySet().stream()
                    .filter(node -> !node.isGuest())
                    .forEach(node -> reliability(node).called(node.isEligible()));
        }
    }

    /** This policy makes no copies, so an attempt is cancelled only when its node has fallen silent or is leaving. */
    void ended(AttemptView attempt) {
        boolean succeeded = attempt.state() == AttemptState.DONE;
        reliability(attempt.node()).attempted(succeeded);
        if (succeeded && attempt.task().cost() > 0) {
            double micros = (double) Math.max(1, board.now() - attempt.queued())
                    / attempt.task().cost();
            turnaround(attempt.node()).record(micros);
            totalTurnaround += micros;
            results++;
        }
    }

    void voted(NodeView node, boolean won) {
        reliability(node).voted(won);
    }

    private double declared(MachineInfo machine) {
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

    /** Typical is the geometric mean over the nodes that the job starts with. */
    private Feature feature(ToDoubleFunction<MachineInfo> value, double weight) {
        double typicalLog = board.nodes().stream()
                .mapToDouble(node -> value.applyAsDouble(node.info().machine()))
                .filter(stated -> stated > 0)
                .map(Math::log)
                .average()
                .orElse(Double.NaN);
        return new Feature(value, weight, typicalLog);
    }

    private Reliability reliability(NodeView node) {
        return reliabilities.apply(node.info().id());
    }

    private Turnaround turnaround(NodeView node) {
        return turnarounds.computeIfAbsent(node, unused -> new Turnaround());
    }
}
