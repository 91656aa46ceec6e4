/** The messages that peers exchange about jobs, the entries of a job's log, and the records that both are made of. */
@NullMarked
package org.ciranda.internal.protocol;

import org.jspecify.annotations.NullMarked;
