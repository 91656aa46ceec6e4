/**
 * Chord (Stoica et al. 2003), with Zave's corrections to joining and stabilization. A node removes another only if it
 * has itself failed to reach it, or if that node says that it is leaving.
 */
@NullMarked
package org.ciranda.internal.chord;

import org.jspecify.annotations.NullMarked;
