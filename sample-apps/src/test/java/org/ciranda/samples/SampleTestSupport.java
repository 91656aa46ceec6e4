package org.ciranda.samples;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.nio.file.Path;

public final class SampleTestSupport {
    private SampleTestSupport() {}

    /** A file of the public data that is not part of the project. Without that data the test is skipped. */
    public static Path data(String name) {
        String folder = System.getProperty("ciranda.data", "");
        assumeTrue(!folder.isEmpty(), "needs -Dciranda.data=FOLDER");
        return Path.of(folder, name);
    }

    /** The copy that another node would get. */
    public static <T> T shipped(T value, Class<T> type) throws IOException, ClassNotFoundException {
        return type.cast(shippedTo(type.getClassLoader(), value));
    }

    public static Object shippedTo(ClassLoader node, Object value) throws IOException, ClassNotFoundException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                return Class.forName(type.getName(), false, node);
            }
        }) {
            return in.readObject();
        }
    }
}
