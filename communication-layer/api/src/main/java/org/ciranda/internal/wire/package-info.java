/** The binary form of records, on the network and on disk. */
@NullMarked
package org.ciranda.internal.wire;

import org.jspecify.annotations.NullMarked;
