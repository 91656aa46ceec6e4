package org.ciranda.samples.maxflow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.ciranda.samples.BadInputException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.ciranda.samples.BadInputException;
import org.jspecify.annotations.Nullable;

/** Reads the DIMACS max-flow format. The file's vertex 1 is the network's vertex 0. */
public final class Dimacs {
    private static final Splitter WORDS =
            Splitter.on(CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'))).omitEmptyStrings();
    private static final int UNSET = -1;

    private final String file;
    private long line;
    private FlowNetwork.@Nullable Builder builder;
    private long vertices;
    private long declaredArcs;
    private int source = UNSET;
    private int sink = UNSET;

    private Dimacs(String file) {
        this.file = file;
    }

    /** Reads a network, or throws a {@link BadInputException} with the line and the cause. */
    public static FlowNetwork read(Path file) {
        var parser = new Dimacs(file.toString());
        // Unlike Files.newBufferedReader, this lets a comment in another encoding pass.
        try (var in = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            for (String text = in.readLine(); text != null; text = in.readLine()) {
                parser.accept(text);
            }
        } catch (IOException e) {
            throw BadInputException.unreadable(file.toString(), e);
        }
        return parser.finish();
    }

    private void accept(String text) {
        line++;
        List<String> words = WORDS.splitToList(text.toLowerCase(Locale.ROOT));
        if (words.isEmpty() || words.get(0).startsWith("c")) {
            return;
        }
        if (text.indexOf('\0') >= 0) {
            throw error("this is not ASCII or UTF-8 text");
        }
        switch (words.get(0)) {
            case "p" -> problem(words);
            case "n" -> terminal(words);
            case "a" -> arc(words);
            default -> throw error("a line must start with c, p, n or a, not " + quote(words.get(0)));
        }
    }

    private void problem(List<String> words) {
        if (builder != null) {
            throw error("a second 'p' line");
        }
        if (words.size() != 4 || !words.get(1).equals("max")) {
            throw error("expected 'p max VERTICES ARCS'");
        }
        vertices = number("the number of vertices", words.get(2), 2, FlowNetwork.MAX_VERTICES);
        declaredArcs = number("the number of arcs", words.get(3), 0, FlowNetwork.MAX_ARCS);
        builder = FlowNetwork.withVertices((int) vertices);
    }

    private void terminal(List<String> words) {
        requireProblem();
        String role = words.size() == 3 ? words.get(2) : "";
        switch (role) {
            case "s" -> source = onlyTerminal("source", source, words.get(1));
            case "t" -> sink = onlyTerminal("sink", sink, words.get(1));
            default -> throw error("expected 'n VERTEX s' or 'n VERTEX t'");
        }
        if (source == sink) {
            throw error("the source and the sink are the same vertex");
        }
    }

    private int onlyTerminal(String role, int earlier, String word) {
        if (earlier != UNSET) {
            throw error("a second " + role);
        }
        return vertex(word);
    }

    private void arc(List<String> words) {
        FlowNetwork.Builder network = requireProblem();
        if (words.size() != 4) {
            throw error("expected 'a FROM TO CAPACITY'");
        }
        if (network.arcs() == declaredArcs) {
            throw error("more arcs than the " + declaredArcs + " that the 'p' line declares");
        }
        network.arc(vertex(words.get(1)), vertex(words.get(2)), number("a capacity", words.get(3), 0, Long.MAX_VALUE));
    }

    private FlowNetwork finish() {
        FlowNetwork.Builder network = requireProblem();
        if (network.arcs() < declaredArcs) {
            throw error("the file ends after " + network.arcs() + " of its " + declaredArcs + " arcs");
        }
        if (source == UNSET || sink == UNSET) {
            throw error("the file ends with no " + (source == UNSET ? "source ('n VERTEX s')" : "sink ('n VERTEX t')"));
        }
        try {
            return network.build(source, sink);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(file + ": " + e.getMessage());
        }
    }

    private FlowNetwork.Builder requireProblem() {
        if (builder == null) {
            throw error("expected 'p max VERTICES ARCS' first");
        }
        return builder;
    }

    private int vertex(String word) {
        return (int) number("a vertex", word, 1, vertices) - 1;
    }

    private long number(String what, String word, long least, long most) {
        Long value = Longs.tryParse(word);
        if (value == null || value < least || value > most) {
            throw error(what + " must be a whole number from " + least + " to " + most + ", not " + quote(word));
        }
        return value;
    }

    private BadInputException error(String cause) {
        return new BadInputException(file, Math.max(line, 1), cause);
    }
}
