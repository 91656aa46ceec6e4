package org.ciranda.internal.storage;

import java.util.ArrayDeque;
import java.util.Queue;

/** Lets only a few pieces of work be under way at a time, and starts the others in order. Used on the loop. */
public final class Throttle {

    private static final int MAX_UNDER_WAY = 4;

    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int underWay;
    private boolean starting;

    /** The work must lead to exactly one call of {@link #finished}. */
    public void start(Runnable work) {
        waiting.add(work);
        startNext();
    }

    public void finished() {
        underWay--;
        startNext();
    }

    public boolean isIdle() {
        return underWay == 0 && waiting.isEmpty();
    }

    /** A loop rather than recursion, since a long queue of work may finish as soon as it starts. */
    private void startNext() {
        if (!starting) {
            starting = true;
            try {
                while (underWay < MAX_UNDER_WAY && !waiting.isEmpty()) {
                    underWay++;
                    waiting.remove().run();
                }
            } finally {
                starting = false;
            }
        }
    }
}
