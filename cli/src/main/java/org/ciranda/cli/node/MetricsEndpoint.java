package org.ciranda.cli.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.Executors;
import org.ciranda.Grid;
import org.ciranda.GridMetrics;
import org.ciranda.cli.common.CommandException;
import org.ciranda.cli.output.Terminal;

/** A node's meters, for Prometheus to read over HTTP. */
final class MetricsEndpoint implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    /** More than one, so that a reader that stalls keeps no other waiting. */
    private static final int THREADS = 4;

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final String host;
    private final HttpServer server;

    /** Takes its port at once, so that a mistake shows before the node joins. */
    MetricsEndpoint(String address) {
        HostAndPort given = parse(address.strip());
        host = given.getHost().isEmpty() ? LOOPBACK : given.getHost();
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        try {
            server = HttpServer.create(new InetSocketAddress(host, given.getPort()), 0);
        } catch (IOException e) {
            throw CommandException.failed("Cannot serve metrics on " + address + ": " + e.getMessage());
        }
    }

    void serve(Grid node) {
        List<MeterBinder> binders =
                List.of(new GridMetrics(node), new JvmMemoryMetrics(), new ProcessorMetrics(), new UptimeMetrics());
        binders.forEach(binder -> binder.bindTo(registry));
        server.createContext("/metrics", this::answer);
        server.setExecutor(Executors.newFixedThreadPool(THREADS));
        server.start();
        Terminal.note("Metrics are at http://"
                + HostAndPort.fromParts(host, server.getAddress().getPort()) + "/metrics");
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!exchange.getRequestMethod().equals("GET")) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_BAD_METHOD, -1);
                return;
            }
            byte[] body = registry.scrape().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static HostAndPort parse(String address) {
        try {
            HostAndPort parsed = HostAndPort.fromString(address.contains(":") ? address : ":" + address);
            if (parsed.hasPort()) {
                return parsed;
            }
        } catch (IllegalArgumentException e) {
            // Refused below, in our own words.
        }
        throw CommandException.badInput("--metrics takes PORT or HOST:PORT, not \"" + address + "\"");
    }
}
