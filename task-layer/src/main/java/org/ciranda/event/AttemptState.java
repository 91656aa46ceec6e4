package org.ciranda.event;

/** Where an attempt is in its life. It only moves down this list, and all but the first two are final. */
public enum AttemptState {
    QUEUED,
    RUNNING,
    /** It gave a result. */
    DONE,
    /** It threw, ran out of time or took its worker process down. */
    FAILED,
    /** Its task no longer needed it, or its node gave it back. */
    CANCELLED,
    /** Its node stopped vouching for it. */
    LOST
}
