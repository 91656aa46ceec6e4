/** The commands that make a grid, and that invite, list, trust and expel its sites. */
@NullMarked
package org.ciranda.cli.sites;

import org.jspecify.annotations.NullMarked;
