package org.ciranda.internal.tcp;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.ciranda.comm.Middleware;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins a Netty channel to its endpoint. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails reaches exceptionCaught.
final class TcpLink extends SimpleChannelInboundHandler<ByteBuf> implements Middleware.Link {
    private static final Logger LOG = LoggerFactory.getLogger(TcpLink.class);

    private final Channel channel;
    private final Middleware.Endpoint endpoint;

    TcpLink(Channel channel, Middleware.Endpoint endpoint) {
        super(ByteBuf.class);
        this.channel = channel;
        this.endpoint = endpoint;
    }

    /** The operating system's error message, without the address that Netty adds. */
    static String describe(Throwable failure) {
        String message = String.valueOf(Throwables.getRootCause(failure).getMessage());
        return Ascii.toLowerCase(Splitter.on(": ").split(message).iterator().next());
    }

    @Override
    public void write(ByteBuffer bytes) {
        channel.write(channel.alloc().ioBuffer(bytes.remaining()).writeBytes(bytes), channel.voidPromise());
    }

    @Override
    public void flush() {
        channel.flush();
    }

    @Override
    public boolean isWritable() {
        return channel.isWritable();
    }

    @Override
    public void close() {
        channel.close();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        endpoint.opened(this);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
        endpoint.received(bytes.nioBuffer());
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            // Netty calls this during a flush, when the endpoint may be in the middle of a write.
            context.executor().execute(endpoint::writable);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        endpoint.closed("it closed the link");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        if (!(failure instanceof IOException)) {
            LOG.error("Closing a link after an error", failure);
        }
        endpoint.closed(describe(failure));
    }
}
