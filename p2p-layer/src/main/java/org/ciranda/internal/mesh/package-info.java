/** The {@code mesh} overlay: every node knows every other, and a lookup takes one hop. It suits a single lab. */
@NullMarked
package org.ciranda.internal.mesh;

import org.jspecify.annotations.NullMarked;
