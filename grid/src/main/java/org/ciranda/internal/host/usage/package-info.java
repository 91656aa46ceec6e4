/** Measures a real machine: what its owner's programs use, and what Ciranda uses. */
@NullMarked
package org.ciranda.internal.host.usage;

import org.jspecify.annotations.NullMarked;
