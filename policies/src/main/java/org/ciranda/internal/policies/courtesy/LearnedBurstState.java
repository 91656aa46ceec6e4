package org.ciranda.internal.policies.courtesy;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.ciranda.comm.Bytes;

/** The stored form of what {@link BurstCourtesyPolicy} has learned: a version, the two models, and a checksum. */
record LearnedBurstState(BurstPredictor predictor, RecentBursts recent) {
    private static final int VERSION = 1;
    private static final String DAMAGED = "What the policy burst had learned is damaged";

    static LearnedBurstState of(Bytes stored) {
        byte[] bytes = stored.array();
        int end = bytes.length - Integer.BYTES;
        checkArgument(end > 0 && ByteBuffer.wrap(bytes).getInt(end) == checksum(bytes, end), DAMAGED);
        try {
            DataInput in = new DataInputStream(new ByteArrayInputStream(bytes, 0, end));
            int version = in.readUnsignedByte();
            checkArgument(
                    version == VERSION,
                    "What the policy burst had learned has format version %s, which needs a newer Ciranda",
                    version);
            LearnedBurstState state = new LearnedBurstState(new BurstPredictor(), new RecentBursts());
            state.predictor.read(in);
            state.recent.read(in);
            return state;
        } catch (IOException e) {
            throw new IllegalArgumentException(DAMAGED, e);
        }
    }

    Bytes toBytes() {
        ByteArrayDataOutput out = ByteStreams.newDataOutput();
        out.writeByte(VERSION);
        try {
            predictor.write(out);
            recent.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] body = out.toByteArray();
        out.writeInt(checksum(body, body.length));
        return Bytes.wrap(out.toByteArray());
    }

    private static int checksum(byte[] bytes, int length) {
        return Hashing.crc32().hashBytes(bytes, 0, length).asInt();
    }
}
