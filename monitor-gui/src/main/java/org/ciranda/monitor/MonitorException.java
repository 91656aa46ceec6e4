package org.ciranda.monitor;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** The monitor cannot do what was asked. The message is one line for the user. */
public final class MonitorException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MonitorException(String message) {
        super(message);
    }

    static MonitorException cannotWrite(Path file, IOException e) {
        String why = e.getMessage();
        if (e instanceof NoSuchFileException) {
            why = "no such folder";
        } else if (e instanceof FileSystemException refusal) {
            why = Objects.requireNonNullElse(refusal.getReason(), "permission denied");
        }
        return new MonitorException("Cannot write " + file + ": " + why);
    }
}
