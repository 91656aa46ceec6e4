/** What the subcommands share: their base class, common options, and the parsing of sizes and times. */
@NullMarked
package org.ciranda.cli.common;

import org.jspecify.annotations.NullMarked;
