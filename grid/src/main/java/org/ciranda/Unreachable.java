package org.ciranda;

import java.lang.ref.Cleaner;

/** Frees what a program has dropped without closing it. Its thread starts only when the first such thing is made. */
final class Unreachable {
    static final Cleaner CLEANER = Cleaner.create();

    private Unreachable() {}
}
