package org.ciranda.samples.embedding;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ciranda.Grid;
import org.ciranda.Invite;
import org.ciranda.Ref;

/**
 * Finds the ten most common words in a folder of UTF-8 text files, in three stages. Its arguments are the folder and, to use a grid,
 * an invite file.
 */
public final class CommonWords {
    private static final Pattern WORD = Pattern.compile("\\p{L}+");

    private CommonWords() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 0) {
            System.err.println("Give a folder of text files and, to use a grid, an invite file.");
            System.exit(2);
        }
        try (Grid grid = arguments.length == 1 ? Grid.local() : Grid.connect(Invite.read(Path.of(arguments[1])))) {
            find(grid, Path.of(arguments[0])).forEach(System.out::println);
        }
    }

    /** Only the last stage's result comes to this program. */
    static List<String> find(Grid grid, Path folder) throws IOException {
        Ref<Path> texts = grid.shareFile(folder);
        List<Ref<List<String>>> words =
                grid.spawnAll(names(folder), name -> split(texts.get().resolve(name)));
        List<Ref<Map<String, Long>>> counts = grid.spawnAll(words, each -> count(each.get()));
        return grid.spawn(() -> topTen(counts)).get();
    }

    private static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> file.getFileName().toString())
                    .toList();
        }
    }

    private static List<String> split(Path file) throws IOException {
        return WORD.matcher(Files.readString(file).toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static Map<String, Long> count(List<String> words) {
        return words.stream().collect(groupingBy(word -> word, counting()));
    }

    private static List<String> topTen(List<Ref<Map<String, Long>>> counts) {
        Map<String, Long> total = new TreeMap<>();
        counts.forEach(each -> each.get().forEach((word, count) -> total.merge(word, count, Long::sum)));
        return total.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(10)
                .map(entry -> entry.getKey() + " " + entry.getValue())
                .toList();
    }
}
