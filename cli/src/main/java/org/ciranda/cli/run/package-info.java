/** Commands as tasks: the rows of a sweep, what a node does with one, and where its output goes. */
@NullMarked
package org.ciranda.cli.run;

import org.jspecify.annotations.NullMarked;
