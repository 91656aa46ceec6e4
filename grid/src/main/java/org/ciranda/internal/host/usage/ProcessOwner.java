package org.ciranda.internal.host.usage;

/** Whom a process works for. */
enum ProcessOwner {
    OWNER,
    /** This JVM's workers, and what they started. */
    TASKS,
    /** This JVM, any other node, client, monitor or worker, and what they started. */
    CIRANDA
}
