package org.ciranda.sim.experiments;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * How to run an experiment.
 *
 * @param seed the first run's; each further run takes the next number
 * @param runs empty leaves it to the experiment
 * @param full whether to go on to the sizes that take many minutes
 */
public record Setup(long seed, OptionalInt runs, boolean full, ProgressListener progress) {
    public static final int MAX_RUNS = 1_000_000;

    /** Receives the progress of a step. Calls come from any thread, but one at a time. */
    @FunctionalInterface
    public interface ProgressListener {
        void reached(String step, int done, int total);
    }

    public Setup {
        checkArgument(
                runs.stream().allMatch(count -> count >= 1 && count <= MAX_RUNS),
                "The number of runs must be from 1 to %s",
                MAX_RUNS);
    }

    /** Returns a setup for the small sizes that reports no progress. */
    public static Setup of(long seed, int runs) {
        return new Setup(seed, OptionalInt.of(runs), false, (step, done, total) -> {});
    }

    /** A seed for each run, or {@code usual} of them if the user gave no number. */
    public List<Long> seeds(int usual) {
        return LongStream.range(0, runs.orElse(usual))
                .mapToObj(run -> seed + run)
                .toList();
    }

    /** Runs simulations that share nothing, on every core, and gives their results in the order of the inputs. */
    public <I, R> List<R> each(String step, List<I> inputs, Function<I, R> simulate) {
        AtomicInteger done = new AtomicInteger();
        progress.reached(step, 0, inputs.size());
        ClassLoader plugins = Thread.currentThread().getContextClassLoader();
        return inputs.parallelStream()
                .map(input -> {
                    Thread.currentThread().setContextClassLoader(plugins);
                    R result = simulate.apply(input);
                    synchronized (done) {
                        progress.reached(step, done.incrementAndGet(), inputs.size());
                    }
                    return result;
                })
                .toList();
    }

    /** Runs every case with each of the {@link #seeds}, and gives each case's results, in the order of the cases. */
    public <C, R> Map<C, List<R>> each(String step, List<C> cases, int usualRuns, BiFunction<C, Long, R> simulate) {
        List<Long> seeds = seeds(usualRuns);
        List<Map.Entry<C, Long>> runs = cases.stream()
                .flatMap(each -> seeds.stream().map(run -> Map.entry(each, run)))
                .toList();
        List<R> results = each(step, runs, run -> simulate.apply(run.getKey(), run.getValue()));
        Iterator<List<R>> ofEachCase = Lists.partition(results, seeds.size()).iterator();
        return Maps.toMap(cases, each -> ofEachCase.next());
    }
}
