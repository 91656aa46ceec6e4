/** What becomes of the results of {@code run}: the terminal, the {@code --out} folder and the final report. */
@NullMarked
package org.ciranda.cli.run.results;

import org.jspecify.annotations.NullMarked;
