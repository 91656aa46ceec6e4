package org.ciranda.task.run;

import com.google.common.base.Throwables;
import java.io.IOException;
import org.ciranda.comm.Bytes;
import org.ciranda.task.Attempt;
import org.ciranda.task.Ending;
import org.ciranda.task.Finish;
import org.ciranda.task.Limits;
import org.ciranda.task.code.StandInException;
import org.ciranda.task.code.Values;
import org.ciranda.task.code.Work;

/** One call of a user's function, from the input's bytes to the result's. */
final class Call {
    private static final int THROWN_BYTES = 1 << 20;

    private Call() {}

    static Finish of(Loaded function, Attempt attempt, long started) {
        return switch (attempt.kind()) {
            case TRUSTED -> call(function, attempt.input(), started);
            case GUEST -> screened(function, call(function, attempt.input(), started));
            case COMPARISON -> compare(function, attempt.input(), attempt.checkpoint(), started);
        };
    }

    /** An honest result that the submitter's filter would refuse is better left to a trusted node. */
    private static Finish screened(Loaded function, Finish finish) {
        try {
            if (finish.ending() == Ending.RESULT) {
                function.values().decodeGuests(finish.value(), function.work().origin());
            }
            return finish;
        } catch (IOException e) {
            return finish(
                    Ending.UNFIT, finish.started(), Bytes.EMPTY, "its result would be refused: " + e.getMessage());
        }
    }

    /** Gives a result if they are the same. Either may be a guest's. */
    private static Finish compare(Loaded function, Bytes a, Bytes b, long started) {
        Work work = function.work();
        try {
            boolean same = work.sameness()
                    .test(
                            function.values().decodeGuests(a, work.origin()),
                            function.values().decodeGuests(b, work.origin()));
            return finish(same ? Ending.RESULT : Ending.THREW, started, Bytes.EMPTY, "");
        } catch (IOException | RuntimeException e) {
            return finish(Ending.THREW, started, Bytes.EMPTY, describe(e));
        }
    }

    private static Finish call(Loaded function, Bytes input, long started) {
        Object argument;
        try {
            argument = function.values().decode(input);
        } catch (IOException e) {
            return finish(Ending.UNFIT, started, Bytes.EMPTY, "its input cannot be read: " + e.getMessage());
        }
        Object result;
        try {
            result = function.work().body().apply(argument);
        } catch (Throwable thrown) { // Whatever a task throws is its outcome, an Error too.
            return finish(Ending.THREW, started, encode(function.values(), thrown), describe(thrown));
        }
        try {
            return finish(Ending.RESULT, started, function.values().encode(result, Limits.VALUE_BYTES), "");
        } catch (IOException e) {
            return finish(Ending.UNSENDABLE, started, Bytes.EMPTY, "its result cannot be sent: " + e.getMessage());
        }
    }

    static String describe(Throwable thrown) {
        String trace = Throwables.getStackTraceAsString(thrown).strip();
        return trace.isEmpty()
                ? thrown.getClass().getName()
                : trace.substring(0, Math.min(trace.length(), Limits.ERROR_CHARS));
    }

    private static Bytes encode(Values values, Throwable thrown) {
        try {
            return values.encode(thrown, THROWN_BYTES);
        } catch (IOException e) {
            return thrown instanceof StandInException ? Bytes.EMPTY : encode(values, new StandInException(thrown));
        }
    }

    private static Finish finish(Ending ending, long started, Bytes value, String error) {
        return Finish.of(ending, started, Batch.micros() - started, value, error);
    }
}
