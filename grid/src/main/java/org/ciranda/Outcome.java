package org.ciranda;

import java.io.IOException;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.task.code.Values;
import org.ciranda.task.log.Entry;
import org.jspecify.annotations.Nullable;

/** One task's result, or its failure. */
public final class Outcome<R extends @Nullable Object> {
    private final long index;
    private final @Nullable Object result;
    private final @Nullable TaskFailedException failure;

    private Outcome(long index, @Nullable Object result, @Nullable TaskFailedException failure) {
        this.index = index;
        this.result = result;
        this.failure = failure;
    }

    static <R extends @Nullable Object> Outcome<R> decode(
            Entry.Verdict verdict, Bytes value, Values values, String origin) {
        long index = verdict.task();
        try {
            Object decoded = value.isEmpty()
                    ? null
                    : verdict.guest() ? values.decodeGuests(value, origin) : values.decode(value);
            return verdict.error().isEmpty()
                    ? new Outcome<>(index, decoded, null)
                    : failed(index, verdict.error(), decoded instanceof Throwable thrown ? thrown : null);
        } catch (IOException e) {
            return failed(
                    index,
                    verdict.error().isEmpty() ? "its result cannot be read here: " + e.getMessage() : verdict.error(),
                    null);
        }
    }

    static <R extends @Nullable Object> Outcome<R> failed(long index, String details, @Nullable Throwable cause) {
        return new Outcome<>(index, null, new TaskFailedException(index, details, cause));
    }

    /** The place of the task's input, from 0. */
    public long index() {
        return index;
    }

    /** @throws TaskFailedException if the task failed */
    @SuppressWarnings({"unchecked", "NullAway"}) // It is what the job's function returned, null or not.
    public R result() {
        if (failure != null) {
            throw failure;
        }
        return (R) result;
    }

    public Optional<TaskFailedException> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public String toString() {
        return failure == null ? "Task " + index + ": " + result : String.valueOf(failure.getMessage());
    }
}
