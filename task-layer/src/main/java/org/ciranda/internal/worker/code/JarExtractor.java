package org.ciranda.internal.worker.code;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.ciranda.internal.codec.ValueStore;
import org.ciranda.internal.os.Platform;
import org.ciranda.internal.protocol.JobCode;
import org.jspecify.annotations.Nullable;

/** Gives a job's jars names in a folder of their own, for a class loader to read. */
public final class JarExtractor implements RefCountedCache.Lifecycle<JarExtractor.Code, List<Path>> {
    /** Some jars, and the store through which one job reads them. Jobs with the same jars share the files. */
    public record Code(List<JobCode.Part> jars, ValueStore blobs) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Code that && jars.equals(that.jars);
        }

        @Override
        public int hashCode() {
            return jars.hashCode();
        }
    }

    private final Path scratch;

    public JarExtractor(Path scratch) {
        this.scratch = scratch;
    }

    @Override
    public List<Path> create(Code code) throws IOException {
        if (code.jars.isEmpty()) {
            return List.of();
        }
        Platform.CURRENT.createPrivateFolder(scratch);
        Path folder = Files.createTempDirectory(scratch, "code");
        List<Path> jars = new ArrayList<>();
        try {
            for (JobCode.Part jar : code.jars) {
                Path file = folder.resolve(jars.size() + ".jar");
                jars.add(file);
                if (jar.digests().size() == 1) {
                    Files.createLink(file, code.blobs.checkedFile(jar.blobs().get(0)));
                } else {
                    ByteSource.concat(ByteSource.wrap(jar.inline().array()), code.blobs.read(jar.blobs()))
                            .copyTo(MoreFiles.asByteSink(file));
                }
            }
        } catch (IOException e) {
            destroy(code, jars);
            throw e;
        }
        return jars;
    }

    @Override
    public void destroy(Code code, List<Path> jars) throws IOException {
        if (!jars.isEmpty()) {
            MoreFiles.deleteRecursively(requireNonNull(jars.get(0).getParent()), RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
