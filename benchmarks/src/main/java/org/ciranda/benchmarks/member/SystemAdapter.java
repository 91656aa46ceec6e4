package org.ciranda.benchmarks.member;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.LongFunction;

/** Runs each kind of work on one system. Every task returns its input plus one, so that results can be checked. */
interface SystemAdapter {
    /** The most tasks that a submitter of futures has outstanding. */
    int WINDOW = 4096;

    /** How many live nodes have slots. */
    int workers();

    /** One no-op task. */
    Future<Long> submit(long input);

    /** One no-op task, waited for. */
    default long call(long input) throws ExecutionException, InterruptedException {
        return submit(input).get();
    }

    /** A no-op task for each input, by the fastest way that the system has. The results are in input order. */
    default List<Long> map(List<Long> inputs) throws ExecutionException, InterruptedException {
        return oneByOne(inputs, this::submit);
    }

    /** Starts a job. The results come in any order, and those of lost tasks are missing. */
    CompletableFuture<List<Long>> start(SleepJob sleepJob);

    static List<Long> oneByOne(List<Long> inputs, LongFunction<Future<Long>> submit)
            throws ExecutionException, InterruptedException {
        List<Long> results = new ArrayList<>(inputs.size());
        Queue<Future<Long>> outstanding = new ArrayDeque<>(WINDOW);
        for (long input : inputs) {
            if (outstanding.size() == WINDOW) {
                results.add(outstanding.remove().get());
            }
            outstanding.add(submit.apply(input));
        }
        for (Future<Long> future : outstanding) {
            results.add(future.get());
        }
        return results;
    }
}
