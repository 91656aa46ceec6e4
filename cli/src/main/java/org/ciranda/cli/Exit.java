package org.ciranda.cli;

/** Ends a command with a status, and a line for the user. */
final class Exit extends RuntimeException {
    static final int DONE = 0;
    /** Tasks failed, or the grid could not be reached. */
    static final int FAILED = 1;

    static final int BAD_INPUT = 2;

    private static final long serialVersionUID = 1;

    private final int status;

    private Exit(int status, String message) {
        super(message);
        this.status = status;
    }

    static Exit failed(String message) {
        return new Exit(FAILED, message);
    }

    static Exit badInput(String message) {
        return new Exit(BAD_INPUT, message);
    }

    /** For a call that can only fail over what the user gave it. */
    static Exit badInput(Exception cause) {
        return badInput(String.valueOf(cause.getMessage()));
    }

    int status() {
        return status;
    }
}
