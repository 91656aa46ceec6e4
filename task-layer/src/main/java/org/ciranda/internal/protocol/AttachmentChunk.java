package org.ciranda.internal.protocol;

import org.ciranda.comm.Bytes;

/** Up to a megabyte of what a task attaches to its result, under its SHA-256. */
public record AttachmentChunk(Bytes digest, Bytes bytes) {
    public static final int BYTES = 1 << 20;
}
