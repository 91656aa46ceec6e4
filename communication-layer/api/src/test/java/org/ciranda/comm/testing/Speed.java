package org.ciranda.comm.testing;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Middleware;
import org.ciranda.comm.testing.End.Echo;
import org.ciranda.internal.tls.Credential;
import org.ciranda.internal.tls.SecureTransport;
import org.ciranda.internal.tls.TlsIdentity;

/** Measures {@code jxta} beside {@code tcp}, for {@code docs/reference/performance.md}. They take turns, in one JVM. */
public final class Speed implements AutoCloseable {
    private static final int WARM_UP_TURNS = 8;
    private static final int TURNS = 9;
    private static final Duration TURN = Duration.ofSeconds(1);

    private record Load(String name, int bytes, int atOnce) {}

    private record Rate(double perSecond, double perProcessorSecond) {}

    private record Turn(Rate tcp, Rate jxta) {}

    private final Credential grid = Credential.newGrid();
    private final Credential site = grid.newSite("lab");
    private final List<Middleware> opened = new ArrayList<>();
    private final End asker;
    private final End answerer;

    private Speed(String transport) throws IOException {
        Middleware.Provider provider = ServiceLoader.load(Middleware.Provider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(each -> each.name().equals(transport))
                .findFirst()
                .orElseThrow();
        asker = start(provider);
        answerer = start(provider);
    }

    public static void main(String[] arguments) throws IOException {
        try (Speed tcp = new Speed("tcp");
                Speed jxta = new Speed("jxta")) {
            compare(tcp, jxta, new Load("100 bytes, one at a time", 100, 1));
            compare(tcp, jxta, new Load("100 bytes, 256 at a time", 100, 256));
            compare(tcp, jxta, new Load("1 MiB, 4 at a time", 1 << 20, 4));
        }
    }

    @Override
    public void close() {
        opened.forEach(Middleware::close);
    }

    private static void compare(Speed tcp, Speed jxta, Load load) {
        List<Turn> turns = Stream.generate(() -> new Turn(tcp.measure(load), jxta.measure(load)))
                .limit(WARM_UP_TURNS + TURNS)
                .toList()
                .subList(WARM_UP_TURNS, WARM_UP_TURNS + TURNS);
        System.out.println(load.name);
        print("a second", turns, Rate::perSecond);
        print("a processor second", turns, Rate::perProcessorSecond);
    }

    private static void print(String unit, List<Turn> turns, ToDoubleFunction<Rate> figure) {
        double[] ratios = sorted(turns, turn -> figure.applyAsDouble(turn.jxta) / figure.applyAsDouble(turn.tcp));
        System.out.printf(
                "  echoes %s: tcp %.0f, jxta %.0f, ratio %.2f (%.2f to %.2f)%n",
                unit,
                sorted(turns, turn -> figure.applyAsDouble(turn.tcp))[TURNS / 2],
                sorted(turns, turn -> figure.applyAsDouble(turn.jxta))[TURNS / 2],
                ratios[TURNS / 2],
                ratios[0],
                ratios[TURNS - 1]);
    }

    private static double[] sorted(List<Turn> turns, ToDoubleFunction<Turn> figure) {
        return turns.stream().mapToDouble(figure).sorted().toArray();
    }

    private Rate measure(Load load) {
        Echo echo = new Echo(Bytes.wrap(new byte[load.bytes]));
        long began = System.nanoTime();
        long used = processorNanos();
        long echoes = 0;
        for (; System.nanoTime() - began < TURN.toNanos(); echoes += load.atOnce) {
            Stream.generate(() -> asker.ask(answerer.self(), echo))
                    .limit(load.atOnce)
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        return new Rate(echoes * 1e9 / (System.nanoTime() - began), echoes * 1e9 / (processorNanos() - used));
    }

    /** Of the Java threads, which leaves the compiler and the collector out. */
    private static long processorNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getAllThreadIds())
                .map(threads::getThreadCpuTime)
                .sum();
    }

    private End start(Middleware.Provider provider) throws IOException {
        Middleware middleware = provider.open();
        opened.add(middleware);
        SecureTransport transport = new SecureTransport(
                middleware, new TlsIdentity(grid.certificate(), site.certificate(), site.newPeer()));
        transport.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), port -> "127.0.0.1:" + port);
        End end = new End(middleware.loop(), transport);
        end.started.join();
        return end;
    }
}
