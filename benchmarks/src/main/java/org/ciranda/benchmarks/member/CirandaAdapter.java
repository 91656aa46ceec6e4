package org.ciranda.benchmarks.member;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.ciranda.GridBuilder;
import org.ciranda.Invite;
import org.ciranda.Job;
import org.ciranda.RemoteFunction;
import org.jspecify.annotations.Nullable;

/** Ciranda with its default settings: an embedded node, or a client for durable jobs. */
final class CirandaAdapter implements SystemAdapter {
    final DataLoops data;

    private final Grid grid;
    private final RemoteFunction<Long, Long> increment;
    private @Nullable Job<Long> lastJob;

    CirandaAdapter(ProcessConfig process) {
        grid = open(process);
        data = new DataLoops(grid);
        increment = grid.job("futures").function(n -> n + 1);
    }

    private static Grid open(ProcessConfig process) {
        if (process.seedPort() == ProcessConfig.ALONE) {
            return Grid.local();
        }
        GridBuilder builder = Grid.builder().home(process.home());
        if (!process.isFirst()) {
            builder.invite(Invite.read(process.invite())).peer(process.seedAddress());
        }
        return process.system() == SystemUnderTest.CIRANDA_DURABLE
                ? builder.connect()
                : builder.listen(process.address()).slots(process.slots()).start();
    }

    @Override
    public int workers() {
        return (int) grid.nodes().stream().filter(node -> node.slots() > 0).count();
    }

    @Override
    public Future<Long> submit(long input) {
        return increment.submit(input);
    }

    Future<Long> submitLambda(long input) {
        return grid.submit(() -> input + 1);
    }

    @Override
    public List<Long> map(List<Long> inputs) {
        return grid.<Long, Long>map(inputs, n -> n + 1).await();
    }

    Stream<Long> stream(Iterable<Long> inputs) {
        return grid.<Long, Long>map(inputs, n -> n + 1).stream();
    }

    @Override
    public CompletableFuture<List<Long>> start(SleepJob sleepJob) {
        Job<Long> job = grid.map(sleepJob.inputs(), task -> sleepJob.run(task));
        lastJob = job;
        return job.future();
    }

    /** The port of the node that keeps the last bag. */
    int keeper() {
        String keeper =
                grid.status(Objects.requireNonNull(lastJob).id()).keeper().orElseThrow();
        return grid.nodes().stream()
                .filter(node -> node.id().equals(keeper))
                .map(node -> Integer.parseInt(node.address().substring(ProcessConfig.HOST.length() + 1)))
                .findFirst()
                .orElseThrow();
    }
}
