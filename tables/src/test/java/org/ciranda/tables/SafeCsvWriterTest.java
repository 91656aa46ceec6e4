package org.ciranda.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SafeCsvWriterTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1+1", "-", "--flag", "@SUM(A1)", "  =1", " -1"})
    void aFormulaGetsAnApostrophe(String cell) throws IOException {
        assertThat(written(cell)).isEqualTo("'" + cell + "\r\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\tx", "\rx", "\n=1"})
    void soDoesAFormulaAfterAControlCharacter(String cell) throws IOException {
        assertThat(written(cell)).isEqualTo("\"'" + cell + "\"\r\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-2", "-2.5", "-.5", "-1e-9", "a=1", "São Paulo"})
    void numbersAndPlainTextAreUnchanged(String cell) throws IOException {
        assertThat(written(cell)).isEqualTo(cell + "\r\n");
    }

    @Test
    void aCellThatASpreadsheetCouldSplitIsQuoted() throws IOException {
        assertThat(written("x;=1", "x\t=1", "x,=1", -7)).isEqualTo("\"x;=1\",\"x\t=1\",\"x,=1\",-7\r\n");
    }

    @Test
    void halfOfASurrogatePairDoesNotFailTheFile() throws IOException {
        assertThat(written("a\uD83Db")).isEqualTo("a?b\r\n");
    }

    @Test
    void theByteOrderMarkComesFirstAndTheOldFileIsReplaced() throws IOException {
        Path file = Files.writeString(folder.resolve("old.csv"), "a longer, older file");
        try (SafeCsvWriter csv = SafeCsvWriter.createWithByteOrderMark(file)) {
            csv.writeRow("a", 1);
        }

        assertThat(Files.readString(file)).isEqualTo("\uFEFFa,1\r\n");
    }

    private String written(Object... cells) throws IOException {
        Path file = folder.resolve("table.csv");
        try (SafeCsvWriter csv = SafeCsvWriter.create(file)) {
            csv.writeRow(cells);
        }
        return Files.readString(file);
    }
}
