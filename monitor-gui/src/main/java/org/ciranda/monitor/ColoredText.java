package org.ciranda.monitor;

/** A word that a table writes in a colour. */
record ColoredText(String word, ThemeColor color) implements Comparable<ColoredText> {
    @Override
    public int compareTo(ColoredText other) {
        return word.compareTo(other.word);
    }

    @Override
    public String toString() {
        return word;
    }
}
