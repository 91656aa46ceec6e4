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

    /** What a guest says, cut to what can be true of an attempt between two times of ours. */
    public Finish within(long from, long to) {
        long possible = Math.max(0, Math.min(took, to - from));
        String said = error.isEmpty() ? "it failed" : error.substring(0, Math.min(error.length(), Limits.ERROR_CHARS));
        return value.size() > Limits.VALUE_BYTES + 1
                ? without(Ending.UNSENDABLE, to - possible, possible, "its result is too large")
                : new Finish(ending, to - possible, possible, value, ending == Ending.RESULT ? "" : said);
    }

    public long weight() {
        return Limits.weigh(value) + error.length();
    }
}
