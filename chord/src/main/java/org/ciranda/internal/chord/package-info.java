/**
 * Chord (Stoica et al. 2003), with Zave's corrections to joining and stabilizing. A node is only ever dropped by one
 * that failed to reach it, or at its own word.
 */
@NullMarked
package org.ciranda.internal.chord;

import org.jspecify.annotations.NullMarked;
