/** The commands that run, pause, list and check nodes, and that show what is installed. */
@NullMarked
package org.ciranda.cli.node;

import org.jspecify.annotations.NullMarked;
