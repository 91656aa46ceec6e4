package org.ciranda.task;

import org.ciranda.comm.Bytes;

/**
 * The end of an attempt.
 *
 * @param started microseconds on the clock of whoever says so, which has no fixed origin
 * @param value the result; or what was thrown, if that can be serialized; or empty
 * @param error empty for a result; otherwise a line that says why, and then any stack trace
 * @param printed what it wrote to standard output and error, if that was kept
 */
public record Finish(Ending ending, long started, long took, Bytes value, String error, String printed) {
    public static Finish of(Ending ending, long started, long took, Bytes value, String error) {
        return new Finish(ending, started, took, value, error, "");
    }

    public static Finish without(Ending ending, long started, long took, String error) {
        return of(ending, started, took, Bytes.EMPTY, error);
    }

    public Finish printing(String text) {
        return text.isEmpty() ? this : new Finish(ending, started, took, value, error, text);
    }

    public Finish shifted(long micros) {
        return new Finish(ending, started + micros, took, value, error, printed);
    }

    /** What a guest says, cut to what can be true of an attempt between two times of ours. */
    public Finish within(long from, long to) {
        long possible = Math.max(0, Math.min(took, to - from));
        String said = error.isEmpty()
                ? "it failed"
                : cut(error, ending == Ending.THREW ? Limits.ERROR_CHARS : Limits.NAME_CHARS);
        return value.size() > Limits.VALUE_BYTES + 1
                ? without(Ending.UNSENDABLE, to - possible, possible, "its result is too large")
                : new Finish(
                        ending,
                        to - possible,
                        possible,
                        value,
                        ending == Ending.RESULT ? "" : said,
                        cut(printed, 2 * Limits.PRINTED_BYTES));
    }

    public long weight() {
        return Limits.weigh(value) + error.length() + printed.length();
    }

    private static String cut(String text, int chars) {
        return text.substring(0, Math.min(text.length(), chars));
    }
}
