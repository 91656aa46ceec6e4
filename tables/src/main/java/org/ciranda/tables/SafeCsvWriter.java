package org.ciranda.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Writes a CSV file in UTF-8 in which a spreadsheet finds no formula, whatever the cells hold.
 *
 * <p>A cell gets an apostrophe before it if it starts with a tab or a carriage return, or if its first character after
 * any white space is {@code =}, {@code +}, {@code -} or {@code @}. A plain negative number is left as it is. Not
 * thread-safe.
 */
public final class SafeCsvWriter implements Closeable {
    private static final Pattern FORMULA_START = Pattern.compile("\\s*[=+@-]|[\t\r]");
    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d*[.,]?\\d+([eE][+-]?\\d+)?");

    /** Some spreadsheets also split at semicolons and tabs. Without quotes, a formula could start after one. */
    private static final QuoteStrategy QUOTE_OTHER_SEPARATORS = new QuoteStrategy() {
        @Override
        public boolean quoteValue(int line, int field, String value) {
            return value.contains(";") || value.contains("\t");
        }
    };

    private final CsvWriter csv;

    private SafeCsvWriter(Writer out) {
        csv = CsvWriter.builder().quoteStrategy(QUOTE_OTHER_SEPARATORS).build(out);
    }

    /** Creates the file, or replaces it. */
    public static SafeCsvWriter create(Path file) throws IOException {
        return new SafeCsvWriter(open(file));
    }

    /** Like {@link #create}, and starts the file with a byte-order mark, which Excel needs to read it as UTF-8. */
    public static SafeCsvWriter createWithByteOrderMark(Path file) throws IOException {
        Writer out = open(file);
        out.write('\uFEFF');
        return new SafeCsvWriter(out);
    }

    /**
     * Writes a row. Each cell is written as its {@code toString()}.
     *
     * @throws UncheckedIOException if the file cannot be written
     */
    public void writeRow(Object... cells) {
        csv.writeRecord(
                Arrays.stream(cells).map(cell -> escapeFormula(cell.toString())).toList());
    }

    @Override
    public void close() throws IOException {
        csv.close();
    }

    /** Unlike {@link Files#newBufferedWriter}, this writes "?" for half of a surrogate pair, and does not fail. */
    private static Writer open(Path file) throws IOException {
        return new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file), UTF_8));
    }

    private static String escapeFormula(String cell) {
        boolean formula = FORMULA_START.matcher(cell).lookingAt()
                && !NEGATIVE_NUMBER.matcher(cell).matches();
        return formula ? "'" + cell : cell;
    }
}
