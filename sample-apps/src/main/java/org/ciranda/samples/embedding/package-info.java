/** Short programs that embed a grid. */
@NullMarked
package org.ciranda.samples.embedding;

import org.jspecify.annotations.NullMarked;
