package org.ciranda.internal.codec;

/** Takes the place of something thrown that cannot be serialized, with its type, message, stack trace and causes. */
public final class StandInException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_CAUSES = 16;

    public StandInException(Throwable thrown) {
        this(thrown, MAX_CAUSES);
    }

    private StandInException(Throwable thrown, int causes) {
        super(
                thrown.toString(),
                thrown.getCause() == null || causes == 0 ? null : new StandInException(thrown.getCause(), causes - 1));
        setStackTrace(thrown.getStackTrace());
    }
}
