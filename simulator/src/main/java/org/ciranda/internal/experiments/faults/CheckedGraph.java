package org.ciranda.internal.experiments.faults;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.ciranda.event.JobState;
import org.ciranda.internal.protocol.JobSpec;
import org.ciranda.internal.protocol.RefId;
import org.ciranda.sim.SimGraph;
import org.ciranda.sim.SimGrid;
import org.ciranda.sim.SimJob;
import org.ciranda.sim.SimJobBuilder;
import org.ciranda.sim.SimLoop;
import org.ciranda.sim.SimPeer;
import org.ciranda.sim.SimTask;

/**
 * One graph of a scenario, and what its user must get. It has shared values, tasks that need earlier ones, and tasks that spawn. Its
 * user reads some refs and closes them at random times, and may give some to a second job.
 */
final class CheckedGraph implements CheckedWork {
    /** More than any scenario has faults, so that no task may fail for want of tries. */
    private static final int ENDLESS_RETRIES = 1_000;

    private final SimGrid grid;
    private final RandomChoices choices;
    private final SimPeer user;
    private final SimLoop life;
    private final SimGraph graph;
    private final Map<RefId, Long> expected = new HashMap<>();
    private final List<RefId> open = new ArrayList<>();
    private final List<RefId> requested = new ArrayList<>();
    private final List<SimJob> consumers = new ArrayList<>();
    private final double blobShare;
    private final long longest;

    CheckedGraph(SimGrid grid, RandomChoices choices, String name, List<String> policies) {
        this.grid = grid;
        this.choices = choices;
        user = CheckedWork.drawUser(grid, choices, name);
        life = user.loop();
        blobShare = choices.random().nextDouble();
        longest = choices.scaled(100, 3_000_000);
        SimJobBuilder builder = grid.job(List.of())
                .allocation(choices.oneOf(policies))
                .repeatable(choices.chance(0.8))
                .retries(ENDLESS_RETRIES)
                .code(choices.chance(0.3) ? 10_000 : 0);
        graph = (choices.chance(0.25) ? builder.detached() : builder).graph(user);
        step((int) choices.scaled(1, 4), policies);
    }

    @Override
    public List<JobSpec> specs() {
        return Stream.concat(Stream.of(graph.spec()), consumers.stream().map(SimJob::spec))
                .toList();
    }

    @Override
    public SimPeer user() {
        return user;
    }

    @Override
    public boolean isSettled() {
        return !hasUser()
                || (graph.end().isPresent()
                        && consumers.stream().allMatch(SimJob::isOver)
                        && requested.stream().allMatch(ref -> graph.value(ref).isPresent()));
    }

    @Override
    public void check(FaultInjector injector) {
        requested.forEach(ref -> graph.value(ref).ifPresent(value -> check(ref, value, injector)));
        graph.end()
                .ifPresent(end -> require(
                        end.state() == JobState.FINISHED || injector.excusesFailure(end, graph.isUploaded()),
                        "it ended as " + end));
        for (SimJob consumer : consumers) {
            consumer.delivered().forEach((index, handed) -> {
                long number = consumer.tasks().get(index.intValue()).expectedNumber(this::numberOf);
                String error = handed.outcome().error();
                require(
                        error.isEmpty() ? handed.number() == number : isExcused(error, injector),
                        "a second job's task has the outcome " + handed);
            });
        }
        if (graph.spec().detached()
                && graph.isUploaded()
                && graph.end().stream().allMatch(end -> end.state() == JobState.FINISHED)) {
            SimPeer later = grid.client("auditor of " + graph.spec().id());
            open.forEach(ref -> check(ref, SimGraph.read(grid, later, ref), injector));
        }
    }

    @Override
    public String toString() {
        return "%s graph %s from %s (%d refs, %s, %srepeatable; %s)"
                .formatted(
                        graph.spec().detached() ? "detached" : graph.spec().durable() ? "durable" : "transient",
                        graph.spec().id(),
                        user.name(),
                        expected.size(),
                        graph.spec().settings().allocation(),
                        graph.spec().settings().repeatable() ? "" : "not ",
                        graph.progress().status());
    }

    /** Adds some tasks now, and the rest after pauses, so that faults find values that are only waiting to be used. */
    private void step(int left, List<String> policies) {
        for (long count = choices.scaled(1, 12); count > 0; count--) {
            add();
        }
        if (choices.chance(0.2)) {
            consume(choices.oneOf(policies));
        }
        for (RefId ref : List.copyOf(open)) {
            boolean close = left == 1 ? !graph.spec().detached() || choices.chance(0.5) : choices.chance(0.3);
            if (close && choices.chance(0.5)) {
                requested.add(ref);
                graph.request(ref);
            }
            if (close) {
                open.remove(ref);
                graph.close(ref);
            }
        }
        if (left == 1) {
            graph.complete();
        } else {
            grid.simulation().after(choices.millis(10, 20_000), () -> {
                if (hasUser()) {
                    step(left - 1, policies);
                }
            });
        }
    }

    private void add() {
        RefId ref;
        if (choices.chance(0.15)) {
            long number = choices.random().nextInt(1 << 30);
            ref = graph.share(number, CheckedWork.drawBlobBytes(choices, blobShare));
            expected.put(ref, number);
        } else {
            SimTask task = drawTask().spawning(choices.chance(0.1) ? (int) choices.scaled(1, 3) : 0);
            ref = graph.spawn(task);
            expected.put(ref, task.expectedNumber(this::numberOf));
        }
        open.add(ref);
    }

    private void consume(String policy) {
        List<SimTask> tasks =
                Stream.generate(this::drawTask).limit(choices.scaled(1, 6)).toList();
        SimJobBuilder builder = grid.job(tasks).allocation(policy).retries(ENDLESS_RETRIES);
        List<RefId> held =
                tasks.stream().flatMap(task -> task.data().refs().stream()).toList();
        // As a program would not close them before map() has read its inputs.
        graph.retain(held);
        graph.then(() -> {
            if (hasUser()) {
                SimJob job = builder.submit(user);
                consumers.add(job);
                job.whenUploaded(() -> held.forEach(graph::close));
            }
        });
    }

    private SimTask drawTask() {
        List<RefId> needs = open.isEmpty()
                ? List.of()
                : Stream.generate(() -> choices.oneOf(open))
                        .limit(choices.random().nextInt(4))
                        .distinct()
                        .toList();
        return new SimTask(choices.random().nextLong(), choices.micros(longest / 20, longest))
                .needing(needs)
                .withBlobs(
                        CheckedWork.drawBlobBytes(choices, blobShare / 4),
                        CheckedWork.drawBlobBytes(choices, blobShare));
    }

    private long numberOf(RefId ref) {
        return requireNonNull(expected.get(ref));
    }

    private boolean hasUser() {
        return user.isAlive() && user.loop() == life;
    }

    private void check(RefId ref, SimGraph.Value value, FaultInjector injector) {
        require(
                value.error().isEmpty() ? value.number() == numberOf(ref) : isExcused(value.error(), injector),
                "ref %d is %s".formatted(ref.key(), value));
    }

    private boolean isExcused(String error, FaultInjector injector) {
        return graph.end().filter(end -> end.state() == JobState.FAILED).isPresent()
                || injector.excusesLoss(error, graph.spec());
    }

    private void require(boolean condition, String otherwise) {
        checkState(condition, "%s: %s", this, otherwise);
    }
}
