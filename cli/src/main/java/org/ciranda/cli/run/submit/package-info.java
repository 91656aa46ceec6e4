/** The {@code run} command: it reads the rows and the files, and submits their jobs. */
@NullMarked
package org.ciranda.cli.run.submit;

import org.jspecify.annotations.NullMarked;
