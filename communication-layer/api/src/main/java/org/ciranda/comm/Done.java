package org.ciranda.comm;

/** The reply that only confirms. */
public record Done() {}
