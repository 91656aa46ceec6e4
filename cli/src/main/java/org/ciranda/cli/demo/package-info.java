/** The {@code demo} command, and the node processes that it starts. */
@NullMarked
package org.ciranda.cli.demo;

import org.jspecify.annotations.NullMarked;
