/** The words that the task layer's parts share: jobs, attempts, results, nodes and limits. */
@NullMarked
package org.ciranda.task;

import org.jspecify.annotations.NullMarked;
