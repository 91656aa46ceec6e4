/** The binary form of records, on the network and on disk. */
@NullMarked
package org.ciranda.comm.wire;

import org.jspecify.annotations.NullMarked;
