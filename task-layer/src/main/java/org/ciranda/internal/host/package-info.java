/**
 * Decides when a node yields to its machine's owner, from the owner's use of the machine and the limits that they set.
 */
@NullMarked
package org.ciranda.internal.host;

import org.jspecify.annotations.NullMarked;
