/** Printing to the terminal: lines, JSON, tables and progress. */
@NullMarked
package org.ciranda.cli.output;

import org.jspecify.annotations.NullMarked;
