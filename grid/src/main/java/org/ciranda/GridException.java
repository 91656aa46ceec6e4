package org.ciranda;

import org.jspecify.annotations.Nullable;

/** Something could not be done, for the reason in the message, which is one line meant for people. */
public class GridException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public GridException(String message) {
        super(message);
    }

    public GridException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
