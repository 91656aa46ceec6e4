package org.ciranda.admin;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import org.ciranda.GridException;
import org.ciranda.internal.storage.BlockingIo;
import org.jspecify.annotations.Nullable;

/** A file or folder on this machine, such as a home or an invite, cannot be used. Trying again does not help. */
public final class FileException extends GridException {
    private static final long serialVersionUID = 1;

    interface Action {
        void run() throws IOException;
    }

    /** Puts the failure in one line that names its cause. */
    public FileException(IOException cause) {
        super(cause.getMessage() + missingCause(cause), cause);
    }

    FileException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static <T> T get(BlockingIo.Work<T> work) {
        try {
            return work.get();
        } catch (IOException e) {
            throw new FileException(e);
        }
    }

    static void run(Action action) {
        try {
            action.run();
        } catch (IOException e) {
            throw new FileException(e);
        }
    }

    /** The message of each of these is only a file's name. */
    private static String missingCause(IOException e) {
        if (e instanceof NoSuchFileException) {
            return ": no such file or folder";
        }
        if (e instanceof AccessDeniedException) {
            return ": permission denied";
        }
        return e instanceof FileAlreadyExistsException ? ": a file is in the way" : "";
    }
}
