package org.ciranda.history;

import com.google.common.base.Throwables;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.util.Objects;

/** The history cannot be used. The message is one line for the user, and holds no password. */
public final class HistoryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    HistoryException(String message) {
        super(message);
    }

    HistoryException(String database, Exception cause) {
        super("Cannot use the history in " + database + ": " + reason(cause), cause);
    }

    private static String reason(Exception e) {
        Throwable root = Throwables.getRootCause(e);
        if (root instanceof UnknownHostException) {
            return "no such host";
        }
        String message = Objects.requireNonNullElse(root.getMessage(), root.toString());
        String line = message.lines().findFirst().orElse("");
        return root instanceof FileSystemException ? root.getClass().getSimpleName() + " " + line : line;
    }
}
