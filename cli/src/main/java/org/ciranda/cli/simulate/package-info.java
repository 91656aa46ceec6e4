/** The commands that run simulated experiments, and that record traces for them. */
@NullMarked
package org.ciranda.cli.simulate;

import org.jspecify.annotations.NullMarked;
