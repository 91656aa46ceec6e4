package org.ciranda.monitor;

/** A word that a table writes in a colour. */
record Badge(String word, Ink ink) implements Comparable<Badge> {
    @Override
    public int compareTo(Badge other) {
        return word.compareTo(other.word);
    }

    @Override
    public String toString() {
        return word;
    }
}
