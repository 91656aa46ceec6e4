package org.ciranda.internal.jxta;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.jxta.endpoint.EndpointAddress;
import net.jxta.endpoint.Message;
import net.jxta.endpoint.Messenger;
import net.jxta.impl.endpoint.QueuedMessage;
import net.jxta.impl.endpoint.netty.AsynchronousNettyMessenger;
import net.jxta.impl.endpoint.netty.InetSocketAddressTranslator;
import net.jxta.impl.endpoint.netty.MessageDispatchHandler;
import net.jxta.impl.endpoint.netty.NettyTransportChannelPipelineFactory;
import net.jxta.peer.PeerID;
import net.jxta.peergroup.PeerGroupID;
import org.ciranda.comm.Loop;
import org.ciranda.comm.Middleware;
import org.jboss.netty.channel.Channel;
import org.jboss.netty.channel.ChannelHandlerContext;
import org.jboss.netty.channel.ChannelPipeline;
import org.jboss.netty.channel.ChannelStateEvent;
import org.jboss.netty.channel.Channels;
import org.jboss.netty.channel.ExceptionEvent;
import org.jboss.netty.channel.SimpleChannelUpstreamHandler;
import org.jboss.netty.util.Timer;
import org.jspecify.annotations.Nullable;

/**
 * The JXTA side of a link. JXTA's messenger is not thread-safe, so it is used only on the socket's thread, and the
 * {@link JxtaLink} only on the loop. This class passes calls between the two threads.
 */
final class JxtaConnection extends SimpleChannelUpstreamHandler {
    /** The socket is not read while this many segments wait for the loop. */
    private static final int MAX_BACKLOG = 16;

    private final Loop loop;
    private final PeerID self;
    private final Supplier<Middleware.Endpoint> endpoint;
    private final ChannelPipeline pipeline;
    private final AtomicInteger backlog = new AtomicInteger();
    private @Nullable JxtaLink link;
    private @Nullable Messenger messenger;

    /** @param endpoint called once, on the loop */
    JxtaConnection(Loop loop, PeerID self, Timer timer, Supplier<Middleware.Endpoint> endpoint) throws Exception {
        this.loop = loop;
        this.self = self;
        this.endpoint = endpoint;
        pipeline = new NettyTransportChannelPipelineFactory(
                        null, self, timer, this::welcomed, new InetSocketAddressTranslator("tcp"), null, null)
                .getPipeline();
        pipeline.addFirst("guard", new FrameValidator());
        pipeline.addBefore(MessageDispatchHandler.NAME, "link", this);
    }

    /** The operating system's error message, without the address that Netty adds. */
    static String describe(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof IOException && cause.getMessage() != null
                ? Ascii.toLowerCase(
                        Splitter.on(": ").splitToList(cause.getMessage()).get(0))
                : FrameValidator.WRONG_PROTOCOL;
    }

    ChannelPipeline pipeline() {
        return pipeline;
    }

    void send(Segment segment) {
        pipeline.execute(() -> {
            if (!requireNonNull(messenger).sendMessageN(segment.toMessage(), Segment.SERVICE, null)) {
                end("it closed the link");
            }
        });
    }

    /** Bypasses JXTA, which would wait for a frozen peer to read all that was sent. */
    void close() {
        pipeline.execute(() -> Channels.close(pipeline.getContext("guard"), Channels.future(pipeline.getChannel())));
    }

    @Override
    public void channelConnected(ChannelHandlerContext context, ChannelStateEvent event) {
        onLoop(JxtaLink::connected);
    }

    @Override
    public void channelDisconnected(ChannelHandlerContext context, ChannelStateEvent event) {
        end("it closed the link");
        context.sendUpstream(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, ExceptionEvent event) {
        end(describe(event.getCause()));
    }

    private void welcomed(Channel channel, EndpointAddress calledAt, EndpointAddress peer) {
        messenger = new LinkMessenger(channel, peer);
        onLoop(JxtaLink::welcomed);
    }

    private void arrived(Channel channel, Segment segment) {
        if (backlog.incrementAndGet() >= MAX_BACKLOG) {
            channel.setReadable(false);
        }
        onLoop(open -> {
            if (backlog.decrementAndGet() == 0 && !channel.isReadable()) {
                channel.setReadable(true);
            }
            open.arrived(segment);
        });
    }

    private void end(String reason) {
        onLoop(open -> open.ended(reason));
        if (pipeline.getChannel().isOpen()) {
            close();
        }
    }

    private void onLoop(Consumer<JxtaLink> action) {
        loop.execute(() -> {
            if (link == null) {
                link = new JxtaLink(this, endpoint.get());
            }
            action.accept(link);
        });
    }

    /** Delivers messages straight to this link. JXTA would hand them to a thread pool, which loses their order. */
    private final class LinkMessenger extends AsynchronousNettyMessenger {
        private final Channel channel;

        LinkMessenger(Channel channel, EndpointAddress peer) {
            super(channel, PeerGroupID.worldPeerGroupID, self, peer, peer, null);
            this.channel = channel;
        }

        @Override
        public void messageArrived(Message message) {
            Segment.fromMessage(message)
                    .ifPresentOrElse(
                            segment -> arrived(channel, segment), () -> end("it is not a Ciranda of our version"));
        }

        @Override
        protected boolean sendMessageImpl(QueuedMessage message) {
            boolean taken = super.sendMessageImpl(message);
            if (taken) {
                onLoop(JxtaLink::segmentDequeued);
            }
            return taken;
        }
    }
}
