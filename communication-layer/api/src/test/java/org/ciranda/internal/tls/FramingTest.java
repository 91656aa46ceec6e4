package org.ciranda.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.ciranda.comm.Bytes;
import org.junit.jupiter.api.Test;

class FramingTest {
    @Property(seed = "1", tries = 100)
    void framesSurviveAnyCutting(
            @ForAll @Size(max = 8) List<@IntRange(max = 40_000) Integer> sizes,
            @ForAll @IntRange(min = 1, max = 5000) int cut)
            throws IOException {
        FrameQueue frames = new FrameQueue();
        List<Bytes> sent = new ArrayList<>();
        for (int size : sizes) {
            byte[] frame = new byte[size];
            new Random(size).nextBytes(frame);
            frames.add(frame, false);
            sent.add(Bytes.wrap(frame));
        }
        FrameAssembler assembler = new FrameAssembler(40_000);
        List<Bytes> received = new ArrayList<>();
        while (!frames.isEmpty()) {
            ByteBuffer record = drain(frames);
            for (int at = 0; at < record.limit(); at += cut) {
                assembler.receive(
                        record.slice(at, Math.min(cut, record.limit() - at)), frame -> received.add(bytes(frame)));
            }
        }

        assertThat(received).isEqualTo(sent);
    }

    @Property(seed = "1", tries = 500)
    void noBytesMakeAFrameLargerThanTheLimit(@ForAll @Size(max = 600) byte[] noise) {
        for (int i = 0; i < noise.length; i += 2) {
            noise[i] &= (byte) 0xC0;
        }
        try {
            new FrameAssembler(100)
                    .receive(
                            ByteBuffer.wrap(noise),
                            frame -> assertThat(frame.capacity()).isLessThanOrEqualTo(100));
        } catch (IOException e) {
            assertThat(e).hasMessage("it sent a message of more than 100 bytes");
        }
    }

    @Test
    void anUrgentFrameOvertakesALargeOneThatHasBegun() throws IOException {
        FrameQueue frames = new FrameQueue();
        FrameAssembler assembler = new FrameAssembler(1 << 20);
        List<Integer> sizes = new ArrayList<>();
        frames.add(new byte[1 << 20], false);
        assembler.receive(drain(frames), frame -> sizes.add(frame.remaining()));
        frames.add(new byte[7], true);
        assembler.receive(drain(frames), frame -> sizes.add(frame.remaining()));

        assertThat(sizes).containsExactly(7);
        assertThat(assembler.hasOrdinary()).isTrue();
    }

    @Test
    void anOversizedFrameIsRefusedAsSoonAsItPassesTheLimit() {
        FrameQueue frames = new FrameQueue();
        frames.add(new byte[1 << 20], false);

        assertThatThrownBy(() -> new FrameAssembler(1000).receive(drain(frames), frame -> {}))
                .hasMessageContaining("more than 1000 bytes");
    }

    private static ByteBuffer drain(FrameQueue frames) {
        ByteBuffer record = ByteBuffer.allocate(TlsSession.RECORD);
        frames.drainTo(record);
        return record.flip();
    }

    private static Bytes bytes(ByteBuffer frame) {
        byte[] bytes = new byte[frame.remaining()];
        frame.get(bytes);
        return Bytes.wrap(bytes);
    }
}
