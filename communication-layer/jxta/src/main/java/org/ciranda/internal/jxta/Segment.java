package org.ciranda.internal.jxta;

import com.google.common.primitives.Longs;
import java.util.Optional;
import net.jxta.endpoint.ByteArrayMessageElement;
import net.jxta.endpoint.Message;
import net.jxta.endpoint.MessageElement;
import org.ciranda.comm.Bytes;

/** A part of a link's byte stream, sent as one JXTA message. Each direction numbers its segments from 0. */
record Segment(long number, Bytes bytes) {
    static final int MAX_BYTES = 64 << 10;

    /** The JXTA service that segments are sent to, and the namespace of their elements. It includes the version. */
    static final String SERVICE = "ciranda-1";

    static Optional<Segment> fromMessage(Message message) {
        MessageElement number = message.getMessageElement(SERVICE, "number");
        MessageElement bytes = message.getMessageElement(SERVICE, "bytes");
        if (number == null || bytes == null || number.getByteLength() != Long.BYTES) {
            return Optional.empty();
        }
        return Optional.of(new Segment(Longs.fromByteArray(number.getBytes(false)), Bytes.wrap(bytes.getBytes(false))));
    }

    Message toMessage() {
        Message message = new Message();
        message.addMessageElement(
                SERVICE, new ByteArrayMessageElement("number", null, Longs.toByteArray(number), null));
        message.addMessageElement(SERVICE, new ByteArrayMessageElement("bytes", null, bytes.array(), null));
        return message;
    }
}
