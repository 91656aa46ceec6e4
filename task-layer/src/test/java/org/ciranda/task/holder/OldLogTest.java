package org.ciranda.task.holder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ciranda.comm.Bytes;
import org.ciranda.comm.Id;
import org.ciranda.task.Blob;
import org.ciranda.task.JobId;
import org.ciranda.task.JobSpec;
import org.ciranda.task.Program;
import org.ciranda.task.Requirements;
import org.ciranda.task.Terms;
import org.ciranda.task.log.Entry;
import org.ciranda.task.store.MemoryStorage;
import org.ciranda.task.store.Storage;
import org.junit.jupiter.api.Test;

class OldLogTest {
    @Test
    void aLogOfVersion1OpensWhole() throws IOException {
        JobId id = JobId.parse("00000000000000aa");
        Storage storage = new MemoryStorage();
        try (InputStream file = OldLogTest.class.getResourceAsStream("version-1.cjob")) {
            storage.replace(LogFile.FOLDER + "/" + id + LogFile.SUFFIX, file.readAllBytes());
        }
        List<Entry> entries = new ArrayList<>();
        new LogFile(storage, id).scan((stored, span) -> {
            if (stored instanceof Stored.Line line) {
                entries.add(line.decode());
            }
        });

        Terms terms = new Terms(
                "adaptive",
                "audited",
                true,
                2,
                0,
                7,
                Long.MAX_VALUE,
                Requirements.NONE,
                0.01,
                Optional.of(List.of("friends")),
                Terms.DEFAULT_CPU);
        Program program = new Program(List.of(), new Blob(Bytes.utf8("f"), List.of()), "p");
        Entry.Verdict verdict = new Entry.Verdict(0, Optional.empty(), false, false, 5, "");
        assertThat(entries)
                .containsExactly(
                        new Entry.Opened(new JobSpec(id, "old", Id.ZERO, "lab", 1_000, true, program, terms, "")),
                        new Entry.Progress(2_000, List.of(), List.of(verdict), List.of(Bytes.utf8("result"))));
    }
}
