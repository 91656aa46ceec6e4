package org.ciranda.task;

import org.ciranda.comm.Bytes;

/**
 * The end of an attempt.
 *
 * @param started microseconds on the clock of whoever says so, which has no fixed origin
 * @param value the result; or what was thrown, if that can be serialized; or empty
 * @param error empty for a result; otherwise a line that says why, and then any stack trace
 */
public record Finish(Ending ending, long started, long took, Bytes value, String error) {
    public static Finish without(Ending ending, long started, long took, String error) {
        return new Finish(ending, started, took, Bytes.EMPTY, error);
    }

    public Finish shifted(long micros) {
        return new Finish(ending, started + micros, took, value, error);
    }

    public long weight() {
        return Limits.weigh(value) + error.length();
    }
}
