/** The {@code ciranda} command. {@link org.ciranda.cli.Main} lists the subcommands, which have a class each. */
@NullMarked
package org.ciranda.cli;

import org.jspecify.annotations.NullMarked;
