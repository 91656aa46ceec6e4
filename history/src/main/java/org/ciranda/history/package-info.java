/**
 * A grid's events in MySQL or SQLite, and queries on them. Start at {@link org.ciranda.history.History}. Times are
 * microseconds since 1970 on the job's keeper's clock, and lengths of time are microseconds.
 */
@NullMarked
package org.ciranda.history;

import org.jspecify.annotations.NullMarked;
