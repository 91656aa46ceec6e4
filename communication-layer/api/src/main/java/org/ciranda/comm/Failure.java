package org.ciranda.comm;

/** Why a request got no reply. Only a refusal proves that the peer is alive, and only it proves nothing was done. */
public record Failure(Kind kind, String reason) {
    public enum Kind {
        TIMED_OUT,
        UNREACHABLE,
        REFUSED
    }
}
