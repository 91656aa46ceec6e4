package org.ciranda.benchmarks.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/**
 * The main class of a measured process. It answers each line of its input with a line of numbers, and ends when the
 * input does.
 */
public final class MeasuredProcess {
    /** Starts an answer, to tell it from what the systems print. */
    public static final String ANSWER = "answer:";

    private final SystemAdapter adapter;
    private CompletableFuture<double[]> sleepJob = new CompletableFuture<>();

    private MeasuredProcess(ProcessConfig process) {
        adapter = switch (process.system().product) {
            case CIRANDA -> new CirandaAdapter(process);
            case HAZELCAST -> new HazelcastAdapter(process);
            case IGNITE -> new IgniteAdapter(process);
        };
    }

    public static void main(String[] arguments) throws Exception {
        // Otherwise the system's own threads would keep the process alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        MeasuredProcess process = new MeasuredProcess(ProcessConfig.parse(arguments));
        answer();
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = commands.readLine()) != null; ) {
            answer(process.execute(line));
        }
        System.exit(0);
    }

    private static void answer(double... numbers) {
        System.out.println(
                Arrays.stream(numbers).mapToObj(Double::toString).collect(Collectors.joining(" ", ANSWER, "")));
    }

    private double[] execute(String line) throws ExecutionException, InterruptedException, IOException {
        String[] words = line.split(" ", -1);
        return switch (words[0]) {
            case "workers" -> new double[] {adapter.workers()};
            case "map" -> rates(adapter::map, words);
            case "futures" -> rates(inputs -> SystemAdapter.oneByOne(inputs, adapter::submit), words);
            case "lambdas" -> rates(inputs -> SystemAdapter.oneByOne(inputs, ciranda()::submitLambda), words);
            case "round-trips" -> TimedLoops.roundTrips(adapter, Double.parseDouble(words[1]));
            case "first" -> first();
            case "stream" -> new double[] {TimedLoops.stream(ciranda(), Long.parseLong(words[1]))};
            case "heap" -> new double[] {TimedLoops.heap(ciranda(), Long.parseLong(words[1]))};
            case "passes" -> ciranda().data.passes(Double.parseDouble(words[1]));
            case "stages" -> ciranda().data.stages(Boolean.parseBoolean(words[1]));
            case "start" -> start(SleepJob.parse(line.substring("start ".length())));
            case "keeper" -> new double[] {ciranda().keeper()};
            case "finish" -> finish(Long.parseLong(words[1]));
            default -> throw new IllegalArgumentException("Unknown command: " + line);
        };
    }

    private static double[] rates(TimedLoops.Mapper mapper, String[] words)
            throws ExecutionException, InterruptedException {
        return TimedLoops.rates(mapper, Double.parseDouble(words[1]), Integer.parseInt(words[2]));
    }

    private double[] first() throws ExecutionException, InterruptedException {
        TimedLoops.check(adapter.call(1) == 2);
        return new double[0];
    }

    /** Answers how many seconds the submission took. */
    private double[] start(SleepJob tasks) {
        long start = System.nanoTime();
        sleepJob = adapter.start(tasks)
                .thenApply(results -> new double[] {TimedLoops.secondsSince(start), lost(tasks, results)});
        return new double[] {TimedLoops.secondsSince(start)};
    }

    private static int lost(SleepJob tasks, List<Long> results) {
        Set<Long> missing = new HashSet<>(tasks.inputs());
        results.forEach(result -> TimedLoops.check(missing.remove(result - 1)));
        return missing.size();
    }

    /** The bag's seconds and lost tasks, or nothing if it does not end in time. */
    private double[] finish(long timeout) throws ExecutionException, InterruptedException {
        try {
            return sleepJob.get(timeout, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            return new double[0];
        }
    }

    private CirandaAdapter ciranda() {
        return (CirandaAdapter) adapter;
    }
}
