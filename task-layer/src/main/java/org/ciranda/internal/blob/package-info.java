/** Stores, fetches and frees bytes that are named by their SHA-256. */
@NullMarked
package org.ciranda.internal.blob;

import org.jspecify.annotations.NullMarked;
