package org.ciranda.sim;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.PercentEscaper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.ciranda.task.policy.Sample;
import org.ciranda.task.policy.Sample.Program;
import org.ciranda.task.policy.Sample.Share;

/**
 * What a machine's owner used, second by second. After the heading, each line of its file has the second at which a
 * sample ended, and each program's CPU and memory as percentages of the machine:
 *
 * <pre>
 * ciranda-trace 1 recorded
 * 1 firefox=3.5/12 (other)=0.5/4.1
 * 2 firefox=2/12 xz=97.5/1.1 (other)=0.5/4.1
 * </pre>
 */
public record UsageTrace(String name, Origin origin, List<Sample> samples) {
    /** A week. */
    public static final int MOST_SECONDS = 7 * 24 * 3600;

    private static final int VERSION = 1;
    private static final Pattern HEADING = Pattern.compile("ciranda-trace\\s+(\\d{1,9})\\b\\s*(.*)");
    private static final Pattern USE = Pattern.compile("([^=]*)=(\\d+(?:\\.\\d+)?)/(\\d+(?:\\.\\d+)?)");
    private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
    private static final PercentEscaper ESCAPER = new PercentEscaper("-_.():", false);

    public enum Origin {
        RECORDED,
        GENERATED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static String heading(Origin origin) {
        return "ciranda-trace " + VERSION + " " + origin;
    }

    public static String line(long second, Sample sample) {
        return sample.programs().stream()
                .map(program -> " %s=%s/%s"
                        .formatted(
                                ESCAPER.escape(program.name()),
                                percent(program.use().cpu()),
                                percent(program.use().memory())))
                .collect(Collectors.joining("", Long.toString(second), ""));
    }

    /**
     * Skips empty lines, and those that begin with {@code #}.
     *
     * @throws IllegalArgumentException that names the line at fault
     */
    public static UsageTrace read(String name, InputStream file) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(file, UTF_8));
        Origin origin = null;
        List<Sample> samples = new ArrayList<>();
        long second = 0;
        int number = 0;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            number++;
            String text = line.replace("\uFEFF", "").strip();
            if (text.isEmpty() || text.startsWith("#")) {
                continue;
            }
            try {
                if (origin == null) {
                    origin = origin(text.toLowerCase(Locale.ROOT));
                } else {
                    Sample sample = sample(second, WORDS.splitToList(text));
                    second += sample.length().toSeconds();
                    samples.add(sample);
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("%s, line %s: %s".formatted(name, number, e.getMessage()), e);
            }
        }
        if (origin == null || samples.isEmpty()) {
            throw new IllegalArgumentException(name + " has no samples");
        }
        return new UsageTrace(name, origin, List.copyOf(samples));
    }

    private static Origin origin(String line) {
        Matcher heading = HEADING.matcher(line);
        checkArgument(heading.matches(), "this is no trace, which would begin \"%s\"", heading(Origin.RECORDED));
        String version = heading.group(1);
        checkArgument(Integer.parseInt(version) == VERSION, "format version %s needs a newer Ciranda", version);
        checkArgument(heading.group(2).matches("recorded|generated"), "it must end in recorded or generated");
        return Origin.valueOf(heading.group(2).toUpperCase(Locale.ROOT));
    }

    private static Sample sample(long previous, List<String> words) {
        checkArgument(words.get(0).matches("\\d{1,9}"), "it does not begin with a number of seconds");
        long second = Long.parseLong(words.get(0));
        checkArgument(second > previous, "second %s is not after second %s", second, previous);
        checkArgument(second <= MOST_SECONDS, "a trace may last a week at most");
        return new Sample(
                Duration.ofSeconds(second - previous),
                words.stream().skip(1).map(UsageTrace::program).toList(),
                Share.NONE);
    }

    private static Program program(String word) {
        Matcher use = USE.matcher(word);
        checkArgument(use.matches(), "\"%.40s\" is not PROGRAM=CPU/MEMORY, as in xz=97.5/1.1".formatted(word));
        Share share = new Share(Double.parseDouble(use.group(2)) / 100, Double.parseDouble(use.group(3)) / 100);
        checkArgument(share.cpu() <= 1 && share.memory() <= 1, "%s is more than the whole machine", word);
        return new Program(
                URLDecoder.decode(use.group(1).replace("+", "%2B"), UTF_8).intern(), share);
    }

    private static String percent(double share) {
        return BigDecimal.valueOf(Math.round(share * 1000), 1)
                .stripTrailingZeros()
                .toPlainString();
    }
}
