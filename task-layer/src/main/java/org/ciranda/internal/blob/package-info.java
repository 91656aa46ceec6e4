/**
 * Blobs: storing them in files, fetching them from other peers in pieces, and freeing them. It knows nothing of jobs.
 *
 * <p>No file is trusted: whoever reads one checks it against its name. So a write needs neither a temporary name nor a sync, and a
 * torn or damaged file is simply fetched again. Files and hashes are left to I/O threads, and the loop only passes pieces on.
 */
@NullMarked
package org.ciranda.internal.blob;

import org.jspecify.annotations.NullMarked;
