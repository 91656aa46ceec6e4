package org.ciranda.internal.jxta;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import net.jxta.peer.PeerID;
import org.ciranda.comm.ExecutorLoop;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Middleware;
import org.jboss.netty.bootstrap.ClientBootstrap;
import org.jboss.netty.bootstrap.ServerBootstrap;
import org.jboss.netty.channel.ChannelException;
import org.jboss.netty.channel.ChannelPipelineFactory;
import org.jboss.netty.channel.socket.nio.NioClientBossPool;
import org.jboss.netty.channel.socket.nio.NioClientSocketChannelFactory;
import org.jboss.netty.channel.socket.nio.NioServerBossPool;
import org.jboss.netty.channel.socket.nio.NioServerSocketChannelFactory;
import org.jboss.netty.channel.socket.nio.NioWorkerPool;
import org.jboss.netty.util.HashedWheelTimer;
import org.jboss.netty.util.ThreadNameDeterminer;
import org.jboss.netty.util.Timer;

/** A JXTA peer that speaks over TCP. Each link has a connection of its own, so a client listens nowhere. */
final class JxtaMiddleware implements Middleware {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

    private final PeerID self;
    private final ScheduledThreadPoolExecutor loopThread =
            new ScheduledThreadPoolExecutor(1, named("loop"), new ThreadPoolExecutor.DiscardPolicy());
    private final Loop loop = new ExecutorLoop(loopThread);

    /** For the sockets, and for looking up names, which blocks. */
    private final ExecutorService threads = Executors.newCachedThreadPool(named("jxta"));

    private final Timer timer = new HashedWheelTimer(named("jxta-timer"));
    private final NioWorkerPool sockets;
    private final NioClientBossPool dialler;
    private final NioServerBossPool listener;

    JxtaMiddleware() {
        JxseSettings.configure();
        self = JxseSettings.newPeerId();
        sockets = new NioWorkerPool(threads, 1, ThreadNameDeterminer.CURRENT);
        dialler = new NioClientBossPool(threads, 1, timer, ThreadNameDeterminer.CURRENT);
        listener = new NioServerBossPool(threads, 1, ThreadNameDeterminer.CURRENT);
        loopThread.setRemoveOnCancelPolicy(true);
        loopThread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public int listen(InetSocketAddress address, Supplier<Endpoint> acceptor) throws IOException {
        ServerBootstrap server = new ServerBootstrap(new NioServerSocketChannelFactory(listener, sockets));
        server.setPipelineFactory(connections(acceptor));
        server.setOption("backlog", 1024);
        server.setOption("child.tcpNoDelay", true);
        try {
            return ((InetSocketAddress) server.bind(address).getLocalAddress()).getPort();
        } catch (ChannelException e) {
            throw new IOException(JxtaConnection.describe(e), e);
        }
    }

    @Override
    public void connect(String address, Endpoint endpoint) {
        if (loopThread.isShutdown()) {
            return;
        }
        threads.execute(() -> {
            try {
                HostAndPort parts = HostAndPort.fromString(address);
                InetAddress host = InetAddress.getAllByName(parts.getHost())[0];
                dial(new InetSocketAddress(host, parts.getPortOrDefault(0)), endpoint);
            } catch (UnknownHostException | IllegalArgumentException e) {
                loop.execute(() -> endpoint.closed("there is no such host"));
            }
        });
    }

    /** The loop stops first, so that its last messages are sent. */
    @Override
    public void close() {
        loopThread.shutdown();
        var unused = Uninterruptibles.awaitTerminationUninterruptibly(loopThread, CLOSE_TIMEOUT);
        listener.shutdown();
        dialler.shutdown();
        sockets.shutdown();
        timer.stop();
        threads.shutdownNow();
    }

    private void dial(InetSocketAddress target, Endpoint endpoint) {
        ClientBootstrap client = new ClientBootstrap(new NioClientSocketChannelFactory(dialler, sockets));
        client.setPipelineFactory(connections(() -> endpoint));
        client.setOption("connectTimeoutMillis", 5_000);
        client.setOption("tcpNoDelay", true);
        try {
            client.connect(target);
        } catch (RuntimeException noSocket) {
            loop.execute(() -> endpoint.closed(JxtaConnection.describe(noSocket)));
        }
    }

    private ChannelPipelineFactory connections(Supplier<Endpoint> endpoint) {
        return () -> new JxtaConnection(loop, self, timer, endpoint).pipeline();
    }

    private static ThreadFactory named(String job) {
        return new ThreadFactoryBuilder()
                .setNameFormat("ciranda-" + job + "-%d")
                .setDaemon(true)
                .build();
    }
}
