/** Watches a real machine: what its owner's programs use, and what Ciranda does. */
@NullMarked
package org.ciranda.internal.host.usage;

import org.jspecify.annotations.NullMarked;
