package org.ciranda.benchmarks.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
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

/** A process of any system. It answers each line of its input with a line of numbers, and ends when the input does. */
public final class Member {
    /** Starts an answer, to tell it from what the systems print. */
    public static final String ANSWER = "answer:";

    private final Engine engine;
    private CompletableFuture<double[]> bag = new CompletableFuture<>();

    private Member(Seat seat) {
        engine = switch (seat.contender().product) {
            case CIRANDA -> new CirandaEngine(seat);
            case HAZELCAST -> new HazelcastEngine(seat);
            case IGNITE -> new IgniteEngine(seat);
        };
    }

    public static void main(String[] arguments) throws Exception {
        // Otherwise the system's own threads would keep the process alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        Member member = new Member(Seat.parse(arguments));
        answer();
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = commands.readLine()) != null; ) {
            answer(member.obey(line));
        }
        System.exit(0);
    }

    private static void answer(double... numbers) {
        System.out.println(
                Arrays.stream(numbers).mapToObj(Double::toString).collect(Collectors.joining(" ", ANSWER, "")));
    }

    private double[] obey(String line) throws ExecutionException, InterruptedException {
        String[] words = line.split(" ", -1);
        return switch (words[0]) {
            case "workers" -> new double[] {engine.workers()};
            case "map" -> rates(engine::map, words);
            case "futures" -> rates(inputs -> Engine.oneByOne(inputs, engine::submit), words);
            case "lambdas" -> rates(inputs -> Engine.oneByOne(inputs, ciranda()::submitLambda), words);
            case "round-trips" -> Drills.roundTrips(engine, Double.parseDouble(words[1]));
            case "first" -> first();
            case "stream" -> new double[] {Drills.stream(ciranda(), Long.parseLong(words[1]))};
            case "heap" -> new double[] {Drills.heap(ciranda(), Long.parseLong(words[1]))};
            case "start" -> start(Bag.parse(line.substring("start ".length())));
            case "keeper" -> new double[] {ciranda().keeper()};
            case "finish" -> finish(Long.parseLong(words[1]));
            default -> throw new IllegalArgumentException("Unknown command: " + line);
        };
    }

    private static double[] rates(Drills.Mapper mapper, String[] words)
            throws ExecutionException, InterruptedException {
        return Drills.rates(mapper, Double.parseDouble(words[1]), Integer.parseInt(words[2]));
    }

    private double[] first() throws ExecutionException, InterruptedException {
        Drills.check(engine.call(1) == 2);
        return new double[0];
    }

    /** Answers how many seconds the submission took. */
    private double[] start(Bag tasks) {
        long start = System.nanoTime();
        bag = engine.start(tasks).thenApply(results -> new double[] {Drills.since(start), lost(tasks, results)});
        return new double[] {Drills.since(start)};
    }

    private static int lost(Bag tasks, List<Long> results) {
        Set<Long> missing = new HashSet<>(tasks.inputs());
        results.forEach(result -> Drills.check(missing.remove(result - 1)));
        return missing.size();
    }

    /** The bag's seconds and lost tasks, or nothing if it does not end in time. */
    private double[] finish(long timeout) throws ExecutionException, InterruptedException {
        try {
            return bag.get(timeout, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            return new double[0];
        }
    }

    private CirandaEngine ciranda() {
        return (CirandaEngine) engine;
    }
}
