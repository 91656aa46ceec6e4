package org.ciranda.cli.common;

/** Ends a command with a status, and a line for the user. */
public final class CommandException extends RuntimeException {
    static final int SUCCESS = 0;
    /** Tasks failed, or the grid could not be reached. */
    static final int FAILED = 1;

    public static final int BAD_INPUT = 2;

    private static final long serialVersionUID = 1;

    private final int status;

    private CommandException(int status, String message) {
        super(message);
        this.status = status;
    }

    public static CommandException failed(String message) {
        return new CommandException(FAILED, message);
    }

    public static CommandException badInput(String message) {
        return new CommandException(BAD_INPUT, message);
    }

    /** For a call that can only fail over what the user gave it. */
    static CommandException badInput(Exception cause) {
        return badInput(String.valueOf(cause.getMessage()));
    }

    int status() {
        return status;
    }
}
