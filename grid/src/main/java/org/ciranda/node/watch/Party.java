package org.ciranda.node.watch;

/** Whom a process works for. */
enum Party {
    OWNER,
    /** This JVM's workers, and what they started. */
    TASKS,
    /** This JVM, any other node, client, monitor or worker, and what they started. */
    CIRANDA
}
