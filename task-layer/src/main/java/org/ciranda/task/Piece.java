package org.ciranda.task;

import org.ciranda.comm.Bytes;

/** Up to a megabyte of what a task attaches to its result, under its SHA-256. */
public record Piece(Bytes digest, Bytes bytes) {
    public static final int BYTES = 1 << 20;
}
