package org.ciranda.task.policy;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What follows the colon in a policy's name, as in {@code credibility:f=0.2,q=0.1}. */
public final class Parameters {
    private final String policy;
    private final Map<String, String> given = new LinkedHashMap<>();
    private final Set<String> known = new LinkedHashSet<>();

    Parameters(String policy, String text) {
        this.policy = policy;
        for (String item : Splitter.on(CharMatcher.anyOf(",;"))
                .trimResults()
                .omitEmptyStrings()
                .split(text)) {
            int equals = item.indexOf('=');
            given.put(
                    equals < 0 ? item : item.substring(0, equals).strip(),
                    equals < 0 ? "" : item.substring(equals + 1).strip());
        }
    }

    /** Whether a word stands there by itself. */
    public boolean has(String word) {
        known.add(word);
        return given.containsKey(word);
    }

    public String text(String name, String otherwise) {
        known.add(name);
        return given.getOrDefault(name, otherwise);
    }

    public double number(String name, double least, double most, double otherwise) {
        if (!has(name)) {
            return otherwise;
        }
        Double value = Doubles.tryParse(text(name, ""));
        if (value == null || !(value >= least && value <= most)) {
            throw new IllegalArgumentException(
                    "%s of the policy %s is a number from %s to %s".formatted(name, policy, least, most));
        }
        return value;
    }

    /** A whole number, from 1. */
    public int count(String name, int most, int otherwise) {
        Integer value = Ints.tryParse(text(name, String.valueOf(otherwise)));
        if (value == null || value < 1 || value > most) {
            throw new IllegalArgumentException(
                    "%s of the policy %s is a whole number from 1 to %s".formatted(name, policy, most));
        }
        return value;
    }

    void requireAllKnown() {
        for (String name : given.keySet()) {
            checkArgument(
                    known.contains(name),
                    "The policy %s has no parameter \"%s\". It has: %s",
                    policy,
                    name,
                    known.isEmpty() ? "none" : String.join(", ", known));
        }
    }
}
