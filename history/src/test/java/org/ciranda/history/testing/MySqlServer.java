package org.ciranda.history.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/**
 * A real MySQL server on loopback, one for all the tests of a JVM, which a test may stop and start. It is the
 * {@code mysqld} named by {@code -Dciranda.mysqld} or found on the PATH or, under {@code -Pdocker}, a container.
 */
public final class MySqlServer {
    private static MySqlServer shared;

    private final int port;
    private final Engine engine;
    private int databases;
    private boolean running;

    interface Engine {
        void start() throws Exception;

        void stop() throws Exception;

        void destroy() throws Exception;
    }

    private MySqlServer(int port, Engine engine) {
        this.port = port;
        this.engine = engine;
    }

    /** The server, running. Skips the calling test, saying so, if there is no way to get one. */
    public static synchronized MySqlServer shared() throws Exception {
        if (shared == null) {
            boolean docker = Boolean.getBoolean("ciranda.docker");
            Optional<Path> mysqld = LocalMySql.find();
            if (!docker && mysqld.isEmpty()) {
                String why = "Skipping a MySQL test: put mysqld on the PATH, or use -Dciranda.mysqld=FILE or -Pdocker";
                System.err.println(why);
                Assumptions.abort(why);
            }
            int port = freePort();
            shared = new MySqlServer(port, docker ? new DockerMySql(port) : new LocalMySql(mysqld.get(), port));
            Runtime.getRuntime().addShutdownHook(new Thread(shared::destroy));
        }
        shared.start();
        return shared;
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Makes an empty database, and returns a URL that needs no password. */
    public String newDatabase() throws SQLException {
        String name = "test" + ++databases;
        execute("CREATE DATABASE " + name);
        return url(name) + "?user=root";
    }

    /** A database's URL, without a user. */
    public String url(String database) {
        return "jdbc:mysql://127.0.0.1:" + port + "/" + database;
    }

    /** Runs a statement as root. */
    public void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url(""), "root", "");
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Kills the server, as a power cut would. It keeps its data and its port. */
    public void stop() throws Exception {
        engine.stop();
        running = false;
    }

    /** Returns when the server takes connections. */
    public void start() throws Exception {
        if (running) {
            return;
        }
        engine.start();
        Instant deadline = Instant.now().plusSeconds(120);
        while (!running) {
            try {
                execute("DO 1");
                running = true;
            } catch (SQLException e) {
                if (Instant.now().isAfter(deadline)) {
                    throw new IllegalStateException("MySQL did not start: " + engine, e);
                }
                Thread.sleep(100);
            }
        }
    }

    private void destroy() {
        try {
            engine.destroy();
        } catch (Exception e) {
            throw new IllegalStateException("Cannot clean up after " + engine, e);
        }
    }
}
