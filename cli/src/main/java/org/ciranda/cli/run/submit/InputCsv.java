package org.ciranda.cli.run.submit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ciranda.cli.run.Inputs;

/** A CSV file of values as people save it: with any common separator, perhaps with titles above the header, and empty rows. */
public final class InputCsv {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int ROWS_TO_FIND_HEADER_IN = 50;
    private static final Pattern NUMBER = Pattern.compile("\\s*[+-]?\\d*[.,]?\\d+([eE][+-]?\\d+)?\\s*");
    private static final CharMatcher PADDING = CharMatcher.whitespace();

    /** @param fit how many of the first rows are as wide as the header, if that has several columns */
    private record Layout(char separator, CsvRecord header, boolean hasNames, int fit) {}

    private final Path file;
    private final byte[] bytes;
    private final Consumer<String> warnings;

    private InputCsv(Path file, byte[] bytes, Consumer<String> warnings) {
        this.warnings = warnings;
        this.file = file;
        this.bytes = bytes;
    }

    /**
     * @param names of the columns that the command uses, which help to find the header
     * @param warnings receives a line about each row that may have been misread
     */
    public static Inputs read(Path file, List<String> names, Consumer<String> warnings) throws IOException {
        checkArgument(!Files.isDirectory(file), "%s is a folder, not a CSV file", file);
        try (InputStream in = Files.newInputStream(file)) {
            InputCsv csv = new InputCsv(file, Inputs.bytes(file.toString(), in), warnings);
            return csv.read(csv.layout(names));
        } catch (CsvParseException e) {
            throw new IllegalArgumentException(
                    file + ": a quote is out of place or not closed (" + e.getMessage() + ")");
        }
    }

    private Layout layout(List<String> names) {
        return SEPARATORS.stream()
                .flatMap(separator -> layout(separator, names).stream())
                .max(comparingInt((Layout layout) -> layout.hasNames ? 1 : 0).thenComparingInt(Layout::fit))
                .orElseThrow(() -> new IllegalArgumentException(file + " is empty, or is no CSV file"));
    }

    /** The header is the first row that has all the names or, failing that, is as wide as most rows. */
    private Optional<Layout> layout(char separator, List<String> names) {
        List<CsvRecord> first;
        try {
            first = rows(separator, true).limit(ROWS_TO_FIND_HEADER_IN).toList();
        } catch (CsvParseException wrongSeparator) {
            return Optional.empty();
        }
        int usual = first.stream().collect(groupingBy(InputCsv::width, counting())).entrySet().stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
        Predicate<CsvRecord> hasNames = row -> !names.isEmpty()
                && names.stream().allMatch(name -> trimmed(row).stream().anyMatch(name::equalsIgnoreCase));
        return Stream.concat(first.stream().filter(hasNames), first.stream().filter(row -> width(row) >= usual))
                .findFirst()
                .map(header -> new Layout(separator, header, hasNames.test(header), fit(header, first)));
    }

    private Inputs read(Layout layout) {
        CsvRecord header = layout.header;
        List<String> columns = trimmed(header).subList(0, width(header));
        check(
                layout.hasNames || columns.stream().noneMatch(NUMBER.asMatchPredicate()),
                header,
                "expected a header with the columns' names, not a row of values");
        // Spaces belong to a value, unless the header shows that they are how the file was typed.
        boolean padded = !trimmed(header).equals(header.getFields());
        List<List<String>> rows = rows(layout.separator, false)
                .filter(row -> row.getStartingLineNumber() > header.getStartingLineNumber())
                .filter(row -> columns.size() == 1 || !row.getFields().equals(header.getFields()))
                .limit(Inputs.MOST_ROWS + 1)
                .map(row -> values(row, columns.size(), padded))
                .toList();
        check(!rows.isEmpty(), header, "there is no row below this header");
        if (!layout.hasNames) {
            warnings.accept("%s: line %d is taken for the header".formatted(file, header.getStartingLineNumber()));
        }
        warnOfUnitsAndTotals(rows);
        return new Inputs(List.copyOf(columns), true, rows);
    }

    /** Any text is a fair value, so units under the header and totals at the end can only be pointed out. */
    private void warnOfUnitsAndTotals(List<List<String>> rows) {
        List<Long> numbers = rows.stream()
                .limit(ROWS_TO_FIND_HEADER_IN)
                .map(row -> row.stream().filter(NUMBER.asMatchPredicate()).count())
                .toList();
        if (rows.size() > 2 && numbers.get(0) == 0 && numbers.stream().skip(1).allMatch(count -> count > 0)) {
            warnings.accept(file + ": the first row has no number, and is run too. If it holds units, remove it");
        }
        if (rows.get(rows.size() - 1).get(0).matches("(?i)\\s*(grand )?totals?:?\\s*")) {
            warnings.accept(file + ": the last row looks like totals, and is run too. If it is, remove it");
        }
    }

    private List<String> values(CsvRecord row, int columns, boolean padded) {
        check(
                width(row) <= columns,
                row,
                "it has more values than the header has columns: quote any value that holds a separator");
        check(row.getFieldCount() >= columns, row, "it has fewer values than the header has columns");
        List<String> values = (padded ? trimmed(row) : row.getFields()).subList(0, columns);
        check(
                values.stream().noneMatch(value -> value.contains("\uFFFD")),
                row,
                "it is not in UTF-8: save the file as that");
        return List.copyOf(values);
    }

    private Stream<CsvRecord> rows(char separator, boolean lenient) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .detectBomHeader(true)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(lenient)
                .ofCsvRecord(new ByteArrayInputStream(bytes), UTF_8)
                .stream()
                .filter(row -> width(row) > 0);
    }

    private void check(boolean condition, CsvRecord row, String cause) {
        checkArgument(condition, "%s, line %s: %s", file, row.getStartingLineNumber(), cause);
    }

    private static int fit(CsvRecord header, List<CsvRecord> rows) {
        if (width(header) == 1) {
            // One column of numbers with decimal commas is not two columns.
            boolean numbers = rows.stream()
                    .skip(1)
                    .allMatch(row ->
                            width(row) == 1 && NUMBER.matcher(row.getField(0)).matches());
            return numbers
                            && !header.getField(0).contains(",")
                            && header.getStartingLineNumber() == rows.get(0).getStartingLineNumber()
                    ? rows.size()
                    : 0;
        }
        return (int) rows.stream()
                .filter(row -> row.getFieldCount() >= width(header) && width(row) <= width(header))
                .count();
    }

    /** Without the empty cells at its end. */
    private static int width(CsvRecord row) {
        int width = row.getFieldCount();
        while (width > 0 && PADDING.matchesAllOf(row.getField(width - 1))) {
            width--;
        }
        return width;
    }

    private static List<String> trimmed(CsvRecord row) {
        return row.getFields().stream().map(PADDING::trimFrom).toList();
    }
}
