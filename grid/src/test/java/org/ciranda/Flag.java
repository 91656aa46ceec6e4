package org.ciranda;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;

/** A signal between a test and its tasks, which have a class loader of their own and so share no field with it. */
record Flag(String file) implements Serializable {
    static Flag in(Path folder, String name) {
        return new Flag(folder.resolve(name).toString());
    }

    void raise() throws IOException {
        Files.writeString(Path.of(file), "");
    }

    boolean isRaised() {
        return Files.exists(Path.of(file));
    }

    void await() throws InterruptedException {
        Lab.until(this::isRaised);
    }
}
