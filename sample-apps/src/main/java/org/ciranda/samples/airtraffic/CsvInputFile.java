package org.ciranda.samples.airtraffic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ciranda.samples.BadInputException;

/**
 * Reads a CSV file as people save it: with any common separator, perhaps with titles above the header, and with empty
 * rows.
 */
final class CsvInputFile {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int ROWS_TO_FIND_HEADER_IN = 50;
    private static final Set<String> NO_VALUE = Set.of("null", "NULL", "NA", "N/A", "\\N");
    private static final Pattern NEGATIVE = Pattern.compile("^\\(([\\d.,]+)\\)$|^([\\d.,]+)-$");

    /** Where a table's bytes are, and what messages call it. */
    record CsvSource(String name, ByteSource bytes) {
        static CsvSource of(Path file) {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new BadInputException(file + ": expected a file, not a folder or a pipe");
            }
            return new CsvSource(file.toString(), MoreFiles.asByteSource(file));
        }

        static CsvSource bundled(String name) {
            return new CsvSource(name, Resources.asByteSource(Resources.getResource(CsvInputFile.class, name)));
        }
    }

    record CsvRow(long line, List<String> cells) {
        /** The cell without its padding; empty if it has no value, or the row or the table has no such column. */
        String get(int column) {
            String cell = column == CsvHeader.ABSENT || column >= cells.size()
                    ? ""
                    : CharMatcher.whitespace().trimFrom(cells.get(column));
            return NO_VALUE.contains(cell) ? "" : cell;
        }

        /** As {@link #get}, with a minus sign where a number has one in another spelling: (5), 5- or U+2212. */
        String signed(int column) {
            return NEGATIVE.matcher(get(column).replace('\u2212', '-')).replaceFirst("-$1$2");
        }

        private boolean isEmptyFrom(int column) {
            return cells.stream().skip(column).allMatch(String::isBlank);
        }
    }

    private final CsvSource source;
    private final char separator;
    private final CsvHeader header;

    private CsvInputFile(CsvSource source, char separator, CsvHeader header) {
        this.source = source;
        this.separator = separator;
        this.header = header;
    }

    /** Finds the separator under which one of the first rows is the wanted header, which {@code expected} describes. */
    static CsvInputFile open(CsvSource source, Predicate<CsvHeader> wanted, String expected) {
        for (char separator : SEPARATORS) {
            Optional<CsvHeader> header = findHeader(source, separator, wanted);
            if (header.isPresent()) {
                return new CsvInputFile(source, separator, header.get());
            }
        }
        throw new BadInputException(source.name(), 1, "expected a header with " + expected);
    }

    private static Optional<CsvHeader> findHeader(CsvSource source, char separator, Predicate<CsvHeader> wanted) {
        try {
            return scan(
                    source,
                    separator,
                    rows -> rows.limit(ROWS_TO_FIND_HEADER_IN)
                            .map(row -> new CsvHeader(source.name(), row.line(), row.cells()))
                            .filter(wanted)
                            .findFirst());
        } catch (CsvParseException wrongSeparator) {
            return Optional.empty();
        }
    }

    String name() {
        return source.name();
    }

    CsvHeader header() {
        return header;
    }

    /** Reads the rows below the header afresh, and only as far as the function asks. */
    <T> T read(Function<Stream<CsvRow>, T> function) {
        try {
            return scan(source, separator, rows -> function.apply(rows.filter(this::isData)));
        } catch (CsvParseException e) {
            throw new BadInputException(name() + ": a quote is out of place or not closed (" + e.getMessage() + ")");
        }
    }

    void forEach(Consumer<CsvRow> action) {
        read(rows -> {
            rows.forEach(action);
            return this;
        });
    }

    /** Whether the row has values beyond the last column, so that none of its cells can be trusted. */
    boolean overflows(CsvRow row) {
        return row.cells().size() > header.size() && !row.isEmptyFrom(header.size());
    }

    BadInputException error(CsvRow row, String cause) {
        return new BadInputException(name(), row.line(), cause);
    }

    private boolean isData(CsvRow row) {
        if (row.line() <= header.line() || row.isEmptyFrom(0)) {
            return false;
        }
        // A cell with an unclosed quote may have swallowed any number of rows.
        if (row.cells().stream().anyMatch(cell -> cell.indexOf('\n') >= 0 && holdsWholeRow(cell))) {
            throw error(row, "a quote opens here and runs on into the next rows");
        }
        return true;
    }

    private boolean holdsWholeRow(String cell) {
        return cell.lines().skip(1).anyMatch(line -> CharMatcher.is(separator).countIn(line) >= header.size() - 1);
    }

    private static <T> T scan(CsvSource source, char separator, Function<Stream<CsvRow>, T> function) {
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .fieldSeparator(separator)
                .detectBomHeader(true)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(true)
                .ofCsvRecord(source.bytes().openStream(), UTF_8)) {
            return function.apply(csv.stream().map(row -> new CsvRow(row.getStartingLineNumber(), row.getFields())));
        } catch (IOException e) {
            throw BadInputException.unreadable(source.name(), e);
        } catch (UncheckedIOException e) {
            throw BadInputException.unreadable(source.name(), requireNonNull(e.getCause()));
        }
    }
}
