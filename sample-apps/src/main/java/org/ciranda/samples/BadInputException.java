package org.ciranda.samples;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** A file or a setting that the user has to correct. The message is one line, fit to show as it is. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_QUOTE_LENGTH = 40;

    public BadInputException(String message) {
        // Messages quote the user's files, which may hold line breaks and terminal escapes.
        super(message.replaceAll("\\p{Cc}", " "));
    }

    public BadInputException(String file, long line, String cause) {
        this(file + ", line " + line + ": " + cause);
    }

    public static BadInputException unreadable(String file, IOException cause) {
        String reason = cause instanceof NoSuchFileException
                ? "no such file"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        var failure = new BadInputException(file + ": " + reason);
        failure.initCause(cause);
        return failure;
    }

    /** The user's text in quotes, cut to a length that suits a message. */
    public static String quote(String text) {
        return "'" + (text.length() > MAX_QUOTE_LENGTH ? text.substring(0, MAX_QUOTE_LENGTH) + "..." : text) + "'";
    }
}
