package org.ciranda.internal.blob;

/** A blob that has been written to a temporary file among a peer's blobs, and that the store has yet to adopt. */
public record NewBlob(String file, Manifest manifest) {}
