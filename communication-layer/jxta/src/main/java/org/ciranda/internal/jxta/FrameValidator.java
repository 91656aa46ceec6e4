package org.ciranda.internal.jxta;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import net.jxta.document.MimeMediaType;
import net.jxta.impl.endpoint.msgframing.MessagePackageHeader;
import net.jxta.impl.endpoint.netty.JxtaProtocolHandler;
import org.jboss.netty.buffer.ChannelBuffer;
import org.jboss.netty.channel.Channel;
import org.jboss.netty.channel.ChannelHandlerContext;
import org.jboss.netty.handler.codec.frame.FrameDecoder;
import org.jspecify.annotations.Nullable;

/**
 * Checks incoming bytes before JXTA sees them, since JXTA allocates whatever length a sender claims. It passes the
 * welcome line, and then only whole frames that are no larger than a segment and whose inner lengths are consistent.
 */
final class FrameValidator extends FrameDecoder {
    static final String WRONG_PROTOCOL = "it does not speak our protocol";

    private static final int MAX_HEADER = 1 << 10;

    /** A segment, and the addresses that JXTA adds. */
    private static final int MAX_BODY = Segment.MAX_BYTES + (4 << 10);

    private static final int SIGNATURE = "jxmg".length();
    private static final byte UNTYPED = 0;
    private static final byte TYPED = 1;

    private boolean welcomed;

    @Override
    protected @Nullable Object decode(ChannelHandlerContext context, Channel channel, ChannelBuffer arrived)
            throws IOException {
        if (!channel.isOpen()) {
            return null;
        }
        int length = welcomed ? frameLength(arrived.toByteBuffer().slice()) : welcomeLength(arrived);
        welcomed |= length > 0;
        return length > 0 ? arrived.readBytes(length) : null;
    }

    /** Its length, or 0 if more is to come. */
    private static int welcomeLength(ChannelBuffer arrived) throws IOException {
        int line = arrived.bytesBefore((byte) '\n');
        require(line < 0 || (line > 0 && arrived.getByte(arrived.readerIndex() + line - 1) == '\r'));
        require((line < 0 ? arrived.readableBytes() : line) < JxtaProtocolHandler.MAX_WELCOME_MESSAGE_SIZE);
        return line + 1;
    }

    /** Its length, or 0 if more is to come. */
    private static int frameLength(ByteBuffer arrived) throws IOException {
        MessagePackageHeader header = new MessagePackageHeader();
        if (!header.readHeader(arrived)) {
            require(arrived.remaining() <= MAX_HEADER);
            return 0;
        }
        long body = header.getContentLengthHeader();
        if (body > MAX_BODY) {
            throw new IOException("it sent a frame that is too large");
        }
        require(body > 0 && arrived.position() <= MAX_HEADER);
        if (arrived.remaining() < body) {
            return 0;
        }
        checkElements(arrived.slice(arrived.position(), (int) body));
        return arrived.position() + (int) body;
    }

    /** Walks a binary message. Signed elements and nested messages, which have lengths of their own, are refused. */
    private static void checkElements(ByteBuffer message) throws IOException {
        take(message, SIGNATURE + 1); // And the version.
        for (int namespaces = message.getShort(); namespaces > 0; namespaces--) {
            text(message);
        }
        int elements = message.getShort();
        require(elements > 0);
        for (; elements > 0; elements--) {
            take(message, SIGNATURE + 1); // And the namespace.
            byte flags = message.get();
            text(message);
            require(flags == UNTYPED || (flags == TYPED && text(message).equals(MimeMediaType.TEXTUTF8.toString())));
            take(message, message.getInt());
        }
    }

    private static String text(ByteBuffer message) throws IOException {
        return UTF_8.decode(take(message, message.getShort())).toString();
    }

    private static ByteBuffer take(ByteBuffer message, int length) throws IOException {
        require(length >= 0 && length <= message.remaining());
        int start = message.position();
        return message.position(start + length).slice(start, length);
    }

    private static void require(boolean valid) throws IOException {
        if (!valid) {
            throw new IOException(WRONG_PROTOCOL);
        }
    }
}
