package org.ciranda;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ciranda.comm.Message;
import org.junit.jupiter.api.Test;

/**
 * A record's fields are its binary form, so an innocent edit could make users' files unreadable. If this fails: raise the
 * format's version, add a migration from the old one, and only then copy {@code target/formats.txt} over the listing.
 */
class FormatsTest {
    /** What is stored. The last few are serialized with a durable job's function. */
    private static final List<String> STORED = List.of(
            "internal.node.InviteData",
            "internal.tls.Credential",
            "internal.trust.SiteList",
            "internal.trust.LedgerFile$Saved",
            "internal.node.KnownPeers$Saved",
            "internal.raft.LogRecord",
            "internal.protocol.LogEntry",
            "internal.jobstore.JobArchive$ArchivedJob",
            "internal.host.WeeklyUsage$Snapshot",
            "internal.host.UsageStore$Learned",
            "internal.codec.JobFunction",
            "Adapters$Mapping",
            "Adapters$Calling",
            "Adapters$Running",
            "Adapters$Coded",
            "Adapters$Agreeing",
            "Adapters$ByValue",
            "Adapters$Within");

    private final Set<Class<?>> listed = new HashSet<>();
    private final List<String> lines = new ArrayList<>();

    @Test
    void noStoredFormatOrMessageChangesUnnoticed() throws Exception {
        lines.add("# Stored");
        for (String name : STORED) {
            list(Class.forName("org.ciranda." + name));
        }
        lines.add("\n# Wire protocol, version " + Message.VERSION);
        ClassPath.from(getClass().getClassLoader()).getAllClasses().stream()
                .filter(type -> type.getName().startsWith("org.ciranda."))
                .sorted(Comparator.comparing(ClassPath.ClassInfo::getName))
                .map(ClassPath.ClassInfo::load)
                .filter(type -> type.isRecord() && Message.class.isAssignableFrom(type))
                .forEach(this::list);

        Path actual = Files.write(Path.of("target/formats.txt"), lines);
        assertThat(actual).hasSameTextualContentAs(Path.of("src/test/resources/formats.txt"));
    }

    private void list(Type type) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(this::list);
        } else if (type instanceof Class<?> plain && listed.add(plain)) {
            if (plain.isEnum()) {
                lines.add(plain.getSimpleName() + " = " + Arrays.toString(plain.getEnumConstants()));
            } else if (plain.isSealed() && plain.isInterface()) {
                List<Class<?>> cases = Stream.of(plain.getPermittedSubclasses())
                        .sorted(Comparator.comparing(Class::getName))
                        .toList();
                lines.add(cases.stream()
                        .map(Class::getSimpleName)
                        .collect(Collectors.joining(" | ", plain.getSimpleName() + " = ", "")));
                cases.forEach(this::list);
            } else if (plain.isRecord()) {
                lines.add(Stream.of(plain.getRecordComponents())
                        .map(field ->
                                field.getGenericType().getTypeName().replaceAll("\\w+[.$]", "") + " " + field.getName())
                        .collect(Collectors.joining(", ", plain.getSimpleName() + "(", ")")));
                Stream.of(plain.getRecordComponents()).forEach(field -> list(field.getGenericType()));
                Stream.of(plain.getGenericInterfaces())
                        .filter(ParameterizedType.class::isInstance)
                        .forEach(this::list);
            }
        }
    }
}
