/** The commands that run the sample applications. */
@NullMarked
package org.ciranda.cli.samples;

import org.jspecify.annotations.NullMarked;
